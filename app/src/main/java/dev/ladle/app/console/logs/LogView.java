package dev.ladle.app.console.logs;

import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.PageView;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;

/** One part of an attempt's log. */
public record LogView(Run run, NodeAttempt attempt, LogExcerpt excerpt) implements PageView {

    public PageLink address() {
        return PageLink.log(run.id(), attempt.node(), attempt.number());
    }

    public PageLink download() {
        return new PageLink(address().path() + "/whole", address().parameters());
    }

    /** Whether new lines may still appear on this page. */
    public boolean growing() {
        return attempt.outcome().isEmpty() && excerpt.end() == excerpt.size();
    }

    @Override
    public String template() {
        return "log.jte";
    }
}
