@import dev.ladle.app.console.StatusBadge
@param StatusBadge state
@param String text
<span class="badge ${state.style()}">@template.parts.icon(state)${text}</span>
