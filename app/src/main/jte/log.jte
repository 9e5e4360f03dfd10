@import dev.ladle.app.console.LogPage.LogView
@import dev.ladle.app.console.*
@param PageRequestContext visit
@param LogView view
!{var attempt = view.attempt();}
!{LogExcerpt log = view.excerpt();}
@template.parts.frame(visit = visit, title = "Log of " + attempt.node(), section = "runs", refresh = view.growing() ? 2 : 0, content = @`
  <div class="stack">
    <nav class="crumbs" aria-label="Path">
      <a href="/runs">Runs</a> / <a href="${PageLink.node(view.run().id(), attempt.node()).href()}">${view.run().name()} ${DisplayFormat.number(view.run().id())}</a> / log
    </nav>
    <div class="row">
      <h1>${attempt.node()} <span class="quiet">try ${attempt.number()}</span></h1>
      @template.parts.badge(StatusBadge.of(attempt.status()), attempt.status().name())
    </div>
  </div>
  <section class="card">
    <header>
      <span class="quiet">
        @if(log.start() == 0 && log.end() == log.size())
          ${DisplayFormat.count(log.lines().size(), "line")}
        @else
          Bytes ${DisplayFormat.count(log.start())} to ${DisplayFormat.count(log.end())} of ${DisplayFormat.count(log.size())}
        @endif
      </span>
      <div class="row push">
        @if(log.start() > 0)<a class="button" rel="prev" href="${view.address().with("before", log.start()).href()}">‹ Earlier</a>@endif
        @if(log.end() < log.size())<a class="button" href="${view.address().href()}">End</a>@endif
        <a class="button" id="download" href="${view.download().href()}">Download</a>
      </div>
    </header>
    @if(log.lines().isEmpty())
      <p class="empty">There is nothing here.</p>
    @else
      @template.parts.lines(visit = visit, run = view.run(), excerpt = log, key = "log", whole = true)
    @endif
  </section>
`)
