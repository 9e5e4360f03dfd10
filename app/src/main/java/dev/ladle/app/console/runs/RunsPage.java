package dev.ladle.app.console.runs;

import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.RequestParameters;
import dev.ladle.app.console.runs.RunsView.Standing;
import dev.ladle.app.console.summary.RunLineFactory;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunQuery;
import dev.ladle.metastore.runs.RunSearch;
import dev.ladle.metastore.runs.RunStatus;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers the list of runs. Pages are cut at a run's number, so new runs do not shift the older pages. */
public final class RunsPage {

    static final int PAGE_SIZE = 50;

    private final RunSearch search;
    private final RunLineFactory summaries;

    public RunsPage(RunSearch search, RunLineFactory summaries) {
        this.search = search;
        this.summaries = summaries;
    }

    public RunsView view(RequestParameters query) {
        Optional<Standing> standing = query.choice("status", Standing.class);
        Optional<RunKind> kind = query.choice("kind", RunKind.class);
        Optional<Long> before = query.number("before");
        String text = query.text("q").orElse("").strip();
        RunQuery wanted = new RunQuery(
                kind.map(Set::of).orElseGet(() -> Set.of(RunKind.values())),
                Stream.of(RunStatus.values())
                        .filter(status ->
                                standing.map(chosen -> chosen.includes(status)).orElse(true))
                        .collect(Collectors.toSet()),
                text,
                query.day("until")
                        .map(day -> day.plusDays(1).atStartOfDay(ZoneOffset.UTC).toInstant()),
                before.orElse(Long.MAX_VALUE),
                PAGE_SIZE + 1);
        Optional<Run> named = before.isEmpty() ? search.find(text.replaceFirst("^#", "")) : Optional.empty();
        // No name holds an id, so the scan is spared.
        List<Run> found = Run.isId(text) ? List.of() : search.matching(wanted);

        PageLink address = query.keep(PageLink.of("/runs"), "q", "status", "kind", "until");
        return new RunsView(
                address,
                standing,
                kind,
                Stream.concat(named.stream(), found.stream().limit(PAGE_SIZE))
                        .distinct()
                        .map(summaries::of)
                        .toList(),
                before.isEmpty(),
                found.size() > PAGE_SIZE
                        ? Optional.of(address.with("before", RunSearch.numberOf(found.get(PAGE_SIZE - 1))))
                        : Optional.empty());
    }
}
