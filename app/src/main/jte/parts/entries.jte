@import dev.ladle.app.console.*
@import dev.ladle.metastore.access.AuditEntry
@import dev.ladle.metastore.runs.Run
@param java.util.List<AuditEntry> entries
<div class="scroll">
  <table class="list wraps">
    <thead><tr><th>Time</th><th>Who</th><th>Did</th><th>To</th><th>Details</th></tr></thead>
    <tbody>
    @for(AuditEntry entry : entries)
      <tr>
        <td class="tight">${DisplayFormat.second(entry.time())}</td>
        <td class="tight name">${entry.caller()}</td>
        <td class="tight">${entry.action()}</td>
        <td class="tight">@if(Run.isId(entry.subject()))<a href="${PageLink.run(entry.subject()).href()}">${entry.subject()}</a>@else${entry.subject()}@endif</td>
        <td class="why">${DisplayFormat.shortened(entry.detail(), 200)}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
