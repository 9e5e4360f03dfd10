package dev.ladle.app.console.runs;

import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.PageView;
import dev.ladle.app.console.page.StatusBadge;
import dev.ladle.app.console.summary.RunLine;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStatus;
import java.util.List;
import java.util.Optional;

/**
 * One page of the runs that match.
 *
 * @param address this page's, with its filters and without its position
 * @param older the next page
 */
public record RunsView(
        PageLink address,
        Optional<Standing> standing,
        Optional<RunKind> kind,
        List<RunLine> runs,
        boolean firstPage,
        Optional<PageLink> older)
        implements PageView {

    /** Statuses as someone thinks of them who does not care which kind of failure it was. */
    public enum Standing {
        FAILED,
        ACTIVE,
        SUCCEEDED;

        boolean includes(RunStatus status) {
            return switch (this) {
                case FAILED -> StatusBadge.of(status) == StatusBadge.FAILED;
                case ACTIVE -> !status.ended();
                case SUCCEEDED -> status == RunStatus.SUCCEEDED;
            };
        }
    }

    public String parameter(String name) {
        return address.parameters().getOrDefault(name, "");
    }

    @Override
    public String template() {
        return "runs.jte";
    }
}
