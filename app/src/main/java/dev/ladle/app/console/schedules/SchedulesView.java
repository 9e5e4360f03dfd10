package dev.ladle.app.console.schedules;

import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.PageView;
import java.util.List;
import java.util.Optional;

/**
 * One page of coordinators and bundles.
 *
 * @param address this page's, with its filters and without its position
 */
public record SchedulesView(PageLink address, Show show, List<ScheduleLine> lines, Optional<PageLink> older)
        implements PageView {

    /** Which are listed. */
    public enum Show {
        ACTIVE,
        ENDED
    }

    public String text() {
        return address.parameters().getOrDefault("q", "");
    }

    @Override
    public String template() {
        return "schedules.jte";
    }
}
