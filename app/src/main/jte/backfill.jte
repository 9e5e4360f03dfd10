@import dev.ladle.app.console.BackfillPage.BackfillView
@import dev.ladle.app.console.*
@param PageRequestContext visit
@param BackfillView view
!{var run = view.run();}
!{String path = PageLink.backfill(run.id()).href();}
@template.parts.frame(visit = visit, title = "Backfill of " + run.name(), section = "schedules", content = @`
  <div class="stack">
    <nav class="crumbs" aria-label="Path">
      <a href="/schedules">Schedules</a> / <a href="${PageLink.run(run.id()).href()}">${run.name()} ${DisplayFormat.number(run.id())}</a> / backfill
    </nav>
    <h1>Backfill of ${run.name()}</h1>
    <dl class="facts">
      <div><dt>Runs</dt><dd>${view.outlook().schedule()}</dd></div>
      <div><dt>Its own range</dt><dd>${DisplayFormat.minute(view.outlook().start())} – ${DisplayFormat.minute(view.outlook().end())}</dd></div>
      <div><dt>At once</dt><dd>${view.outlook().controls().mostAtOnce()}</dd></div>
    </dl>
  </div>
  <section class="card">
    <form class="body stack" id="range" action="${path}">
      <p>A backfill runs this schedule over days that have passed, as a new coordinator with this one's definition and properties.
        It does not know what has run before: for times that already have an instance, rerun that instead.</p>
      <div class="row">
        <label>From <input type="date" name="start" value="${view.start()}" required></label>
        <label>up to, but not including <input type="date" name="end" value="${view.end()}" required></label>
        <button>Count the instances</button>
      </div>
      @if(view.problem().isPresent())
        <div class="alert failed" role="alert">@template.parts.icon(StatusBadge.FAILED)<p>${DisplayFormat.shortened(view.problem().get(), 2000)}</p></div>
      @endif
    </form>
    @if(view.count() > 0)
      <form class="foot stack" id="confirm" method="post" action="${path}">
        @template.parts.form_fields(visit)
        @template.parts.refusal(visit, path)
        <input type="hidden" name="start" value="${view.start()}">
        <input type="hidden" name="end" value="${view.end()}">
        <h2>${view.start()} up to ${view.end()} is ${DisplayFormat.count(view.count(), "instance")}</h2>
        <div class="row"><button class="primary">Run ${DisplayFormat.count(view.count(), "instance")}</button></div>
      </form>
    @endif
  </section>
`)
