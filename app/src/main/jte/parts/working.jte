@import dev.ladle.app.console.*
<%-- What a live workflow is doing, in a line. --%>
@param RunListRow summary
@if(summary.run().status() == dev.ladle.metastore.runs.RunStatus.RUNNING && summary.run().abandoned())
  Its process is gone
@else
  !{int shown = Math.min(3, summary.working().size());}
  @for(int index = 0; index < shown; index++)
    !{RunListRow.Work work = summary.working().get(index);}
    ${index > 0 ? "·" : ""} ${work.attempt().node()}@if(work.attempt().outcome().isPresent()) waits for a retry@elseif(work.rows().isPresent()), ${DisplayFormat.count(work.rows().getAsLong(), "row")}@endif
  @endfor
  @if(summary.working().size() > shown)and ${summary.working().size() - shown} more@endif
@endif
