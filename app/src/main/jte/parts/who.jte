@import dev.ladle.app.console.RunPageHeader
@param RunPageHeader header
@if(!header.activity().isEmpty())
  <section class="card" id="activity">
    <header><h2>Who did what</h2></header>
    @template.parts.entries(header.activity())
  </section>
@endif
