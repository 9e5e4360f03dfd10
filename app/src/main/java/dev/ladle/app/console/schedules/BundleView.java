package dev.ladle.app.console.schedules;

import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.PageView;
import dev.ladle.app.console.summary.RunHeader;
import java.util.List;
import java.util.Optional;

/** A bundle with its coordinators. */
public record BundleView(RunHeader header, List<ScheduleLine> coordinators, Optional<PageLink> more)
        implements PageView {

    @Override
    public String template() {
        return "bundle.jte";
    }
}
