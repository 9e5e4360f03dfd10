@import dev.ladle.app.console.*
@param PageRequestContext visit
@param java.time.Instant time
<time datetime="${time.toString()}" title="${DisplayFormat.second(time)} UTC">${DisplayFormat.relative(time, visit.now())}</time>
