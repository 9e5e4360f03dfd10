@import dev.ladle.app.console.page.StatusBadge
@param StatusBadge state
@param String text
<span class="badge ${state.style()}">@template.parts.icon(state)${text}</span>
