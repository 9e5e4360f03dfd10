@import dev.ladle.app.console.*
@param RunHistoryBarChart chart
<section class="card">
  <header><h2>${chart.title()}</h2></header>
  <div class="chart">
    <%-- The tables below hold the same figures, for those who cannot see this. --%>
    <svg height="160" role="img" aria-label="${chart.title()}">
      @for(ChartAxis.Tick tick : chart.scale().ticks())
        !{String y = DisplayFormat.percent(1 - tick.share());}
        <line class="rule" x2="100%" y1="${y}" y2="${y}"/>
        <text class="tick" x="-8" y="${y}" dy="4" text-anchor="end">${tick.label()}</text>
      @endfor
      @for(int index = 0; index < chart.bars().size(); index++)
        !{RunHistoryBarChart.Bar bar = chart.bars().get(index);}
        <a class="${bar.state().style()}" href="${bar.link().map(PageLink::href).orElse(null)}" tabindex="-1">
          <title>${bar.description()}</title>
          <rect class="reach" x="${chart.left(index)}" width="${chart.width()}" height="100%"/>
          <rect class="bar" x="${chart.left(index)}" width="${chart.width()}" y="${chart.top(bar)}" height="${chart.height(bar)}" rx="2"/>
          @if(bar.state() == StatusBadge.FAILED)
            <use href="#i-failed" x="${chart.centre(index)}" y="${chart.top(bar)}" width="12" height="12" transform="translate(-6 -15)"/>
          @endif
        </a>
        @if(chart.labelled(index))
          <text class="tick" x="${chart.left(index)}" y="100%" dy="17">${chart.label(bar)}</text>
        @endif
      @endfor
    </svg>
  </div>
</section>
