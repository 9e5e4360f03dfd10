package dev.ladle.app.console.jobs;

import dev.ladle.app.access.Caller;
import dev.ladle.app.console.page.Address;
import dev.ladle.app.console.page.Format;
import dev.ladle.app.console.page.Parameters;
import dev.ladle.app.console.page.State;
import dev.ladle.app.http.Refusal;
import dev.ladle.engine.secrets.Masker;
import dev.ladle.metastore.jobs.Cursor;
import dev.ladle.metastore.jobs.CursorMove;
import dev.ladle.metastore.jobs.Execution;
import dev.ladle.metastore.jobs.JobName;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.SavedJob;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.CommandParser;
import dev.ladle.sqoop.arguments.Word;
import dev.ladle.sqoop.options.Secrets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Gathers the list of saved jobs, and the page of each. */
public final class JobPages {

    private static final int PAGE_SIZE = 50;
    private static final int LATEST_EXECUTIONS = 14;
    private static final int HISTORY = 60;

    private final JobStore jobs;

    public JobPages(JobStore jobs) {
        this.jobs = jobs;
    }

    public JobsView list(Parameters query) {
        String text = query.text("q").orElse("").strip();
        long skipped = query.number("skip").orElse(0L);
        Map<String, JobName> saved = savedByKey();
        List<String> keys = Stream.concat(saved.keySet().stream(), jobs.cursors().names().stream())
                .distinct()
                .filter(key -> key.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT)))
                .skip(skipped)
                .limit(PAGE_SIZE + 1)
                .toList();
        return new JobsView(
                text,
                keys.stream()
                        .limit(PAGE_SIZE)
                        .map(key -> line(key, Optional.ofNullable(saved.get(key))))
                        .toList(),
                keys.size() > PAGE_SIZE
                        ? Optional.of(Address.of("/jobs").with("q", text).with("skip", skipped + PAGE_SIZE))
                        : Optional.empty());
    }

    public JobView one(Parameters query, Caller caller) {
        String key = query.required("name");
        Optional<JobName> job = Optional.ofNullable(savedByKey().get(key));
        List<CursorMove> moves = jobs.cursors().history(key, HISTORY);
        if (job.isEmpty() && moves.isEmpty()) {
            throw new Refusal(404, "There is no saved job or cursor of that name.");
        }
        List<Execution> executions = executions(job, HISTORY);
        return new JobView(
                key,
                job,
                job.flatMap(jobs::find).map(saved -> command(saved, caller)).orElse(List.of()),
                executions,
                moves,
                executions.isEmpty() ? chartsOfMoves(oldestFirst(moves)) : charts(oldestFirst(executions)));
    }

    private Map<String, JobName> savedByKey() {
        Map<String, JobName> saved = new LinkedHashMap<>();
        jobs.all().forEach(name -> saved.put(name.key(), name));
        return saved;
    }

    private JobsView.Line line(String key, Optional<JobName> job) {
        Optional<Cursor> cursor = jobs.cursors().find(key);
        return new JobsView.Line(key, job, cursor, oldestFirst(executions(job, LATEST_EXECUTIONS)));
    }

    private List<Execution> executions(Optional<JobName> job, int most) {
        return job.map(name -> jobs.executions().of(name, most)).orElse(List.of());
    }

    private static List<String> command(SavedJob job, Caller caller) {
        List<Word> words = Word.numbered(job.arguments());
        Masker masker = new Masker();
        Secrets.in(words).forEach(masker::conceal);
        Command command = CommandParser.parse(words);
        return (caller.mayChange() ? Secrets.describe(command) : Secrets.describeRestricted(command))
                .stream().map(masker::mask).toList();
    }

    private static List<Chart> charts(List<Execution> executions) {
        return List.of(
                Chart.ofRows(executions.stream()
                        .map(execution -> bar(execution, execution.rows().orElse(0), Executions.outcome(execution)))
                        .toList()),
                Chart.ofDurations(executions.stream()
                        .map(execution -> {
                            Duration taken = Executions.taken(execution);
                            return bar(execution, taken.toMillis(), Format.duration(taken));
                        })
                        .toList()));
    }

    private static Chart.Bar bar(Execution execution, long value, String shown) {
        return new Chart.Bar(
                execution.started(), value, shown, Executions.state(execution), Executions.link(execution));
    }

    /** A cursor knows the rows of each import that moved it, but not how long that took. */
    private static List<Chart> chartsOfMoves(List<CursorMove> moves) {
        List<Chart.Bar> bars = moves.stream()
                .filter(move -> move.commit().isPresent())
                .map(move -> new Chart.Bar(
                        move.changed(),
                        move.rows(),
                        Format.count(move.rows(), "row"),
                        State.SUCCEEDED,
                        move.run().filter(run -> !JobStore.ofAnotherHome(run)).map(Address::run)))
                .toList();
        return bars.isEmpty() ? List.of() : List.of(Chart.ofRows(bars));
    }

    private static <T> List<T> oldestFirst(List<T> newestFirst) {
        List<T> reversed = new ArrayList<>(newestFirst);
        Collections.reverse(reversed);
        return reversed;
    }
}
