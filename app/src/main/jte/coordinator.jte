@import dev.ladle.app.console.RunPageHeader.RerunOffer
@import dev.ladle.app.console.CoordinatorPage.CoordinatorView
@import dev.ladle.app.console.CoordinatorPage.StatusGroup
@import dev.ladle.app.console.*
@import dev.ladle.metastore.runs.*
@param PageRequestContext visit
@param CoordinatorView view
!{Run run = view.header().run();}
!{var outlook = view.outlook();}
@template.parts.frame(visit = visit, title = run.name(), section = "schedules", refresh = view.header().refresh(), content = @`
  @template.parts.heading(visit = visit, header = view.header(), buttons = @`
    !{int failed = view.count(StatusGroup.FAILED);}
    @if(failed > 0)
      <details class="menu" id="rerun-failed">
        <summary class="button primary" data-rerun>Rerun ${DisplayFormat.count(failed)} failed…</summary>
        <div class="stack">
          <p>Each continues at the action that failed.@if(run.status() == RunStatus.KILLED) If the coordinator was killed before its end, its schedule is also taken up again.@endif</p>
          @template.parts.rerun(visit = visit, offer = RerunOffer.of(run), label = "Rerun " + DisplayFormat.count(failed, "instance"))
        </div>
      </details>
    @elseif(run.status() == RunStatus.KILLED)
      <details class="menu" id="continue">
        <summary class="button primary" data-rerun>Continue the schedule…</summary>
        <div class="stack">
          <p>No instance has failed. The coordinator goes on where it was killed, and catches up with the times that it has missed.</p>
          @template.parts.rerun(visit = visit, offer = RerunOffer.of(run), label = "Continue the schedule")
        </div>
      </details>
    @endif
    <a class="button" href="${PageLink.backfill(run.id()).href()}">Backfill…</a>
  `, facts = @`
    <div><dt>Runs</dt><dd>${outlook.schedule()}</dd></div>
    <div><dt>From, until</dt><dd>${DisplayFormat.minute(outlook.start())} – ${DisplayFormat.minute(outlook.end())}</dd></div>
    <div><dt>At once</dt><dd>${outlook.controls().mostAtOnce()}, ${outlook.controls().execution()}</dd></div>
  `)
  <section class="card" id="instances">
    <header>
      <nav class="tabs" aria-label="Status">
        <a href="${view.address().without("status").href()}" aria-current="${view.group().isEmpty() ? "true" : null}">all ${DisplayFormat.count(view.total())}</a>
        @for(StatusGroup group : StatusGroup.values())
          @if(view.count(group) > 0 || view.group().orElse(null) == group)
            <a href="${view.address().with("status", DisplayFormat.lower(group)).href()}" data-key="${group}" aria-current="${view.group().orElse(null) == group ? "true" : null}">@template.parts.icon(view.icon(group))${view.tab(group)}</a>
          @endif
        @endfor
      </nav>
      @if(view.older().isPresent() || view.newer().isPresent())
        <form class="row push" action="${view.address().path()}">
          @template.parts.hidden(view.address())
          <input type="date" name="from" aria-label="Go to a day" required>
          <button>Go</button>
          @if(view.older().isPresent())<a class="button" rel="prev" href="${view.older().get().href()}">‹ Older</a>@endif
          @if(view.newer().isPresent())
            <a class="button" rel="next" href="${view.newer().get().href()}">Newer ›</a>
            <a class="button" href="${view.newest().href()}">Newest</a>
          @endif
        </form>
      @endif
    </header>
    @if(view.grid().columns().isEmpty())
      <div class="empty"><h2>${view.total() == 0 ? "No instance is due yet" : "No instance has this status"}</h2></div>
    @else
      @template.coordinator.grid(visit, view.header().run(), view.grid())
      @if(visit.operator())
        @template.coordinator.bulk(visit, run, view.failed())
      @endif
    @endif
  </section>
  @template.coordinator.reasons(visit, view)
  @template.parts.who(view.header())
`)
