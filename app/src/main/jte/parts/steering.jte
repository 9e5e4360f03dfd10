@import dev.ladle.app.console.*
@import dev.ladle.metastore.runs.*
@param PageRequestContext visit
@param Run run
@if(!run.status().ended() && !run.killRequested())
  @if(run.status() == RunStatus.PREP)
    @template.parts.change(visit = visit, runId = run.id(), verb = "start", content = @`<button class="primary">Start</button>`)
  @elseif(run.status() == RunStatus.SUSPENDED || run.abandoned())
    @template.parts.change(visit = visit, runId = run.id(), verb = "resume", content = @`<button class="primary">Resume</button>`)
  @else
    @template.parts.change(visit = visit, runId = run.id(), verb = "suspend", content = @`<button title="Running actions finish, and no others start">Suspend</button>`)
  @endif
  <details class="menu" id="kill">
    <summary class="button">Kill…</summary>
    <div>
      @template.parts.change(visit = visit, runId = run.id(), verb = "kill", content = @`
        @if(run.kind() == RunKind.WORKFLOW)
          <p>Stops the running actions. A rerun continues after those that have succeeded.</p>
        @else
          <p>Stops all running workflows, and ends the schedule: no more instances are created.</p>
        @endif
        <button class="danger">Kill this ${DisplayFormat.lower(run.kind())}</button>
      `)
    </div>
  </details>
@endif
