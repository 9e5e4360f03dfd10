@import dev.ladle.app.console.*
@import dev.ladle.app.console.WorkflowPage.WorkflowView
@import dev.ladle.metastore.runs.*
@param PageRequestContext visit
@param WorkflowView view
!{Run run = view.run();}
@template.parts.frame(visit = visit, title = run.name() + " " + run.status(), section = "runs", refresh = view.header().refresh(), content = @`
  @template.parts.heading(visit = visit, header = view.header(), buttons = @`
    @if(view.header().rerunOffer().isPresent())
      @template.parts.rerun(visit = visit, offer = view.header().rerunOffer().get(), label = "Rerun", back = view.address().href())
    @endif
    @if(run.status().ended())
      <details class="menu" id="rerun-all">
        <summary class="button">Rerun all…</summary>
        <div>
          @template.parts.change(visit = visit, runId = run.id(), verb = "rerun", back = view.address().href(), content = @`
            <p>Actions that succeeded run again too, exports included.</p>
            <button class="danger" name="extent" value="all">Rerun every action</button>
          `)
        </div>
      </details>
    @endif
  `, facts = @`
    <div><dt>Duration</dt><dd>${visit.elapsed(run.started(), run.ended())}</dd></div>
    <div><dt>Actions</dt><dd>${DisplayFormat.count(view.progress().succeeded())} succeeded@if(!view.failures().isEmpty()), ${view.failures().size()} failed@endif</dd></div>
    @if(view.progress().rows().isPresent())
      <div><dt>Rows moved</dt><dd id="rows">${DisplayFormat.count(view.progress().rows().getAsLong())}</dd></div>
    @endif
    <div><dt>History</dt><dd><a href="${PageLink.of("/runs").with("q", run.name()).with("kind", "workflow").href()}">Runs of this name</a></dd></div>
  `)
  @if(StatusBadge.of(run.status()) == StatusBadge.FAILED)
    <div class="alert failed" id="failure">
      @template.parts.icon(StatusBadge.FAILED)
      <div class="stack">
        @for(NodeAttempt failure : view.failures().stream().limit(3).toList())
          <h2><a data-in-place href="${view.href(failure.node())}">${failure.node()}</a> failed</h2>
          <pre>${DisplayFormat.shortened(visit.redact(run, NodeAttemptFilters.error(failure)), 400)}</pre>
        @else
          <pre>${DisplayFormat.shortened(visit.redact(run, run.error().orElse(run.status().name())), 2000)}</pre>
        @endfor
        @if(view.failures().size() > 3)
          <p class="quiet">and ${DisplayFormat.count(view.failures().size() - 3, "more action")}</p>
        @endif
        @if(!view.failures().isEmpty() && run.error().filter(error -> !error.contains(NodeAttemptFilters.error(view.failures().get(0)))).isPresent())
          <p class="quiet">The run ended with: ${DisplayFormat.shortened(visit.redact(run, run.error().get()), 400)}</p>
        @endif
      </div>
    </div>
  @endif
  <div class="workbench" id="workbench">
    @template.workflow.graph(view)
    @template.workflow.node(visit, view)
  </div>
  @template.workflow.timeline(view)
  @template.parts.who(view.header())
`)
