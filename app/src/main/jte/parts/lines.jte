@import dev.ladle.app.console.LogExcerpt
@import dev.ladle.app.console.PageRequestContext
@import dev.ladle.metastore.runs.Run
@param PageRequestContext visit
@param Run run
@param LogExcerpt excerpt
@param String key
@param boolean whole = false
<div class="log${whole ? " whole" : ""}" data-key="${key}" data-follow tabindex="0" role="region" aria-label="Log">
  @for(LogExcerpt.Line line : excerpt.lines())<div class="${line.level()}" data-margin="${line.time()}">${visit.redact(run, line.text())}</div>@endfor
</div>
