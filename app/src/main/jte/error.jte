@import dev.ladle.app.console.PageRequestContext
@import dev.ladle.app.console.CookieAuthenticator.ErrorView
@param PageRequestContext visit
@param ErrorView view
@template.parts.frame(visit = visit, title = view.title(), content = @`
  <div class="card stack alone">
    <h1>${view.title()}</h1>
    <pre class="error-text" role="alert">${view.message()}</pre>
    <div class="row">
      <button class="needs-script" id="back">Go back</button>
      <a class="button" href="/">Overview</a>
    </div>
  </div>
`)
