package dev.ladle.app.console.activity;

import dev.ladle.app.console.page.PageView;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.AuditStore;
import java.util.List;

/** The latest changes that were made through the server, newest first. */
public record ActivityView(List<AuditEntry> entries) implements PageView {

    public static final int MOST = 200;

    public static ActivityView of(AuditStore audit) {
        return new ActivityView(audit.newest(MOST));
    }

    @Override
    public String template() {
        return "activity.jte";
    }
}
