@import dev.ladle.app.console.*
@import dev.ladle.app.console.WorkflowPage.AttemptView
@import dev.ladle.app.console.WorkflowPage.WorkflowView
@param WorkflowView view
!{ActionTimeline timeline = view.timeline();}
@if(!timeline.rounds().isEmpty())
  <section class="card" id="timeline">
    <header><h2>Timeline</h2></header>
    <div class="scroll">
      <table class="list timeline">
        <thead>
        <tr>
          <th>Action</th><th class="number">Duration</th><th class="number">Rows</th>
          <th class="track">
            <svg height="14" role="img" aria-label="Time since the start">
              @for(ChartAxis.Tick tick : timeline.scale().ticks())
                <text class="tick" x="${DisplayFormat.percent(tick.share())}" y="11" text-anchor="middle">${tick.label()}</text>
              @endfor
            </svg>
          </th>
        </tr>
        </thead>
        @for(ActionTimeline.Round round : timeline.rounds())
          <tbody data-key="${round.number()}">
          @if(timeline.rerun())
            <tr><th colspan="4" scope="rowgroup">${round.number() == 0 ? "First run" : "Rerun " + round.number()}, ${DisplayFormat.second(round.started())}</th></tr>
          @endif
          @for(AttemptView tried : round.views())
            !{var attempt = tried.attempt();}
            <tr data-key="${attempt.position()}">
              <td class="nowrap">
                @template.parts.icon(tried.state())
                <a class="name" data-in-place href="${view.href(attempt)}" title="${attempt.node()}">${DisplayFormat.abridged(attempt.node(), 48)}</a>
                <span class="quiet">@if(attempt.number() > 1)try ${attempt.number()} @endif<span class="${tried.state() == StatusBadge.SUCCEEDED ? "unseen" : null}">${attempt.status()}</span></span>
              </td>
              <td class="number">${DisplayFormat.duration(tried.taken())}</td>
              <td class="number">${tried.rowsText()}</td>
              <td class="track">
                <svg height="32" class="${tried.state().style()}" aria-hidden="true">
                  @for(ChartAxis.Tick tick : timeline.scale().ticks())<line class="rule" x1="${DisplayFormat.percent(tick.share())}" x2="${DisplayFormat.percent(tick.share())}" y2="32"/>@endfor
                  !{String start = timeline.at(round.offset(tried));}
                  <%-- The pin shows an attempt that is too short for a bar. --%>
                  <line class="pin" x1="${start}" x2="${start}" y1="9" y2="23"/>
                  <line class="span" x1="${start}" x2="${timeline.at(round.endOffset(tried))}" y1="16" y2="16"/>
                </svg>
              </td>
            </tr>
          @endfor
          </tbody>
        @endfor
      </table>
    </div>
    @if(timeline.leftOut() > 0)
      <p class="foot quiet">${DisplayFormat.count(timeline.leftOut(), "earlier attempt")} not shown. <code>ladle show ${view.run().id()}</code> lists all.</p>
    @endif
  </section>
@endif
