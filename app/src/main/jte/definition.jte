@import dev.ladle.app.console.ConsoleRoutes.DefinitionView
@import dev.ladle.app.console.*
@param PageRequestContext visit
@param DefinitionView view
@template.parts.frame(visit = visit, title = "Definition of " + view.run().name(), content = @`
  <div class="stack">
    <nav class="crumbs" aria-label="Path">
      <a href="${PageLink.run(view.run().id()).href()}">${DisplayFormat.lower(view.run().kind())} ${DisplayFormat.number(view.run().id())}</a> / definition
    </nav>
    <h1>${view.run().name()}</h1>
  </div>
  <section class="card" id="properties">
    <header><h2>Properties</h2></header>
    <table class="list">
      @for(var property : view.properties().entrySet())
        <tr><td class="tight">${property.getKey()}</td><td><code>${property.getValue()}</code></td></tr>
      @endfor
    </table>
  </section>
  <section class="card" id="source">
    <header><h2>Definition</h2><code class="quiet">${view.file()}</code><span class="quiet push">as the run last read it</span></header>
    <div class="log whole source">
      @for(int index = 0; index < view.lines().size(); index++)<div id="line-${index + 1}" data-margin="${index + 1}">${view.lines().get(index)}</div>@endfor
    </div>
  </section>
`)
