@import dev.ladle.app.console.RunPageHeader.RerunOffer
@import dev.ladle.app.console.*
@param PageRequestContext visit
@param RerunOffer offer
@param String label
@param String back = null
@template.parts.change(visit = visit, runId = offer.runId(), verb = "rerun", back = back, content = @`
  @if(!offer.instances().isEmpty())
    <input type="hidden" name="instance" value="${offer.instances()}">
  @endif
  <button class="primary" data-rerun title="Runs again what did not succeed, and keeps what did">${label}</button>
`)
