@import dev.ladle.app.console.*
@import dev.ladle.app.console.SchedulesPage.SchedulesView
@param PageRequestContext visit
@param SchedulesView view
@template.parts.frame(visit = visit, title = "Schedules", section = "schedules", refresh = 10, content = @`
  <h1>Schedules</h1>
  <section class="card">
    <header>
      <nav class="tabs" aria-label="Status">
        @for(SchedulesView.Show show : SchedulesView.Show.values())
          <a href="${view.address().with("show", DisplayFormat.lower(show)).href()}" aria-current="${show == view.show() ? "true" : null}">${DisplayFormat.lower(show)}</a>
        @endfor
      </nav>
      <form class="row push" action="/schedules">
        <input type="hidden" name="show" value="${DisplayFormat.lower(view.show())}">
        <input type="search" name="q" value="${view.text()}" placeholder="Name" aria-label="Name">
        <button>Filter</button>
      </form>
    </header>
    @if(!view.lines().isEmpty())
      @template.parts.coordinators(visit, view.lines())
    @elseif(!view.text().isEmpty())
      <div class="empty"><h2>No ${DisplayFormat.lower(view.show())} schedule matches</h2><p><a href="/schedules">Clear the filter</a></p></div>
    @else
      <div class="empty"><h2>No ${DisplayFormat.lower(view.show())} coordinator or bundle</h2><p>A coordinator runs a workflow on a schedule, once its inputs are there.</p><pre>ladle submit APP/coordinator.xml</pre></div>
    @endif
    @if(view.older().isPresent())
      <nav class="foot row" aria-label="Pages"><a class="button push" rel="next" href="${view.older().get().href()}">Older</a></nav>
    @endif
  </section>
`)
