@import dev.ladle.app.console.OverviewPage.FailureSummary
@import dev.ladle.app.console.*
@import dev.ladle.metastore.runs.NodeAttempt
@param PageRequestContext visit
@param FailureSummary trouble
<article class="trouble" data-key="${trouble.run().id()}">
  @template.parts.icon(StatusBadge.FAILED)
  <div class="stack">
    <div class="row">
      <a class="name" data-item href="${trouble.address().href()}">${trouble.run().name()}</a>
      <span class="quiet">
        ${DisplayFormat.lower(trouble.run().kind())} ${DisplayFormat.number(trouble.run().id())} ·
        @if(trouble.count() > 0)
          <a href="${trouble.address().with("status", "failed").href()}">${DisplayFormat.count(trouble.count(), "instance")}</a>,
          ${trouble.count() > 1 ? "the newest for" : "for"} ${DisplayFormat.minute(trouble.instances().get(0).nominalTime())} ·
        @endif
        @template.parts.ago(visit, trouble.when())
      </span>
    </div>
    @for(NodeAttempt failure : trouble.failures().stream().limit(2).toList())
      <pre class="error-text"><a href="${PageLink.node(trouble.workflow().orElseThrow().run().id(), failure.node()).href()}"><b>${failure.node()}</b></a>  ${DisplayFormat.shortened(visit.redact(trouble.workflow().orElseThrow().run(), NodeAttemptFilters.error(failure)), 400)}</pre>
    @else
      <pre class="error-text">${DisplayFormat.shortened(trouble.error(visit), 400)}</pre>
    @endfor
    @if(trouble.failures().size() > 2)
      <p class="quiet">and ${DisplayFormat.count(trouble.failures().size() - 2, "more action")}</p>
    @endif
  </div>
  @if(visit.operator())
    <div class="row">@template.parts.rerun(visit = visit, offer = trouble.rerunOffer(), label = trouble.rerunLabel(), back = trouble.address().href())</div>
  @endif
</article>
