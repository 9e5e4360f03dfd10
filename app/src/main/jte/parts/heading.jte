@import dev.ladle.app.console.*
@import dev.ladle.metastore.runs.*
@import gg.jte.Content
<%-- The top of a run's page. Each kind of run adds its own buttons and facts. --%>
@param PageRequestContext visit
@param RunPageHeader header
@param Content buttons
@param Content facts
!{Run run = header.run();}
<div class="stack" id="heading">
  <nav class="crumbs" aria-label="Path">
    @if(run.kind() == RunKind.WORKFLOW && header.ancestors().stream().allMatch(above -> above.kind() == RunKind.WORKFLOW))
      <a href="/runs">Runs</a>
    @else
      <a href="/schedules">Schedules</a>
    @endif
    @for(Run above : header.ancestors())
      / <a href="${PageLink.run(above.id()).href()}">${above.name()}</a>
      @if(above.kind() == RunKind.COORDINATOR && header.instance().isPresent())
        / instance ${header.instance().get().number()}, ${DisplayFormat.minute(header.instance().get().nominalTime())}
      @endif
    @endfor
    / ${DisplayFormat.lower(run.kind())} ${DisplayFormat.number(run.id())}
  </nav>
  <div class="row">
    <h1>${run.name()}</h1>
    <span id="status">@template.parts.badge(StatusBadge.of(run.status()), run.status().name())</span>
    @if(visit.operator())
      <div class="row push actions">
        ${buttons}
        @template.parts.steering(visit, run)
      </div>
    @endif
  </div>
  <dl class="facts">
    <div><dt>${run.reruns() == 0 ? "Started" : "Rerun " + run.reruns() + " started"}</dt><dd>${DisplayFormat.second(run.started())} <span class="quiet">${DisplayFormat.relative(run.started(), visit.now())}</span></dd></div>
    ${facts}
    <div><dt>Given</dt><dd><a href="${PageLink.definition(run.id()).href()}">Definition and properties</a></dd></div>
    <div><dt>User</dt><dd>${run.user()}</dd></div>
    <div><dt>Id</dt><dd><code>${run.id()}</code></dd></div>
  </dl>
</div>
@if(run.killRequested())
  <div class="alert waiting" id="dying">@template.parts.icon(StatusBadge.WAITING)<p>It is being killed, and ends once its actions have stopped.</p></div>
@elseif(run.status() == RunStatus.RUNNING && run.abandoned())
  <div class="alert waiting" id="abandoned">@template.parts.icon(StatusBadge.WAITING)<p>The process that ran it is gone. Resume continues it on this server.</p></div>
@endif
@if(!header.missedDeadlines().isEmpty())
  !{var misses = header.missedDeadlines();}
  <div class="alert waiting" id="deadlines">
    @template.parts.icon(StatusBadge.WAITING)
    <div class="stack">
      <h2>${DisplayFormat.count(misses.size(), "missed deadline")}</h2>
      @for(SlaMiss miss : misses.subList(Math.max(0, misses.size() - 3), misses.size()))
        <p>${miss.event()}@if(!miss.subject().isEmpty()) of ${miss.subject()}@endif, due ${DisplayFormat.second(miss.due())}</p>
      @endfor
    </div>
  </div>
@endif
