@import dev.ladle.app.console.StatusBadge
@param StatusBadge state
<svg class="icon ${state.style()}" aria-hidden="true"><use href="#i-${state.style()}"/></svg>
