package dev.ladle.app.sqoop2;

import dev.ladle.app.sqoop2.SavedJobByIdLookup.NumberedJob;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.OwnerOnlyFiles;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunSearch;
import dev.ladle.metastore.runs.RunSearch.RunQuery;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.transfer.commit.Lease;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A submission is a run of a workflow that executes the saved job. The run's name ends in the job's number. */
record Sqoop2SubmissionRuns(Sqoop2Request call) {
    private static final String MARK = "(Sqoop 2 job ";
    private static final Pattern NAME_END = Pattern.compile(Pattern.quote(MARK) + "(\\d{1,18})\\)$");

    static Optional<Long> jobOf(Run run) {
        Matcher end = NAME_END.matcher(run.name());
        return end.find() ? Optional.of(Long.parseLong(end.group(1))) : Optional.empty();
    }

    /** Call it {@link #whileIdle}. */
    void start(NumberedJob job) {
        Map<String, String> properties = Map.of(
                "oozie.wf.application.path", "file:" + workflow(),
                "job", job.name().name(),
                "title", job.name().name() + " " + MARK + job.id() + ")");
        call.services().control().run(call.caller(), call.ladle().definitions().namedBy(properties));
    }

    /** Does work unless the job is running, and lets no server start it meanwhile. */
    void whileIdle(NumberedJob job, Runnable work) {
        try (Lease ignored = call.transfers().log().lease("submissions of job " + job.id(), Optional.empty())) {
            running(job).ifPresent(run -> {
                throw new LadleException(
                        "job " + job.id() + " is running as " + run.id() + ". Wait for it, or stop it");
            });
            work.run();
        }
    }

    Optional<Run> running(NumberedJob job) {
        return latest(job).filter(run -> !run.status().ended());
    }

    Optional<Run> latest(NumberedJob job) {
        return of(job, 1).stream().findFirst();
    }

    /** Newest first. */
    List<Run> of(NumberedJob job, int most) {
        return search(MARK + job.id() + ")", most)
                .filter(run -> jobOf(run).equals(Optional.of(job.id())))
                .limit(most)
                .toList();
    }

    /** Newest first. */
    List<Run> ofAny(int most) {
        return search(MARK, most).limit(most).toList();
    }

    private Stream<Run> search(String partOfName, int pageSize) {
        return Stream.iterate(
                        page(partOfName, Long.MAX_VALUE, pageSize),
                        page -> !page.isEmpty(),
                        page -> page.size() < pageSize
                                ? List.of()
                                : page(partOfName, RunSearch.numberOf(page.get(pageSize - 1)), pageSize))
                .flatMap(List::stream);
    }

    private List<Run> page(String partOfName, long belowNumber, int size) {
        Set<RunKind> kinds = Set.of(RunKind.WORKFLOW);
        RunQuery query =
                new RunQuery(kinds, Set.of(RunStatus.values()), partOfName, Optional.empty(), belowNumber, size);
        return call.ladle().inspector().runs().matching(query);
    }

    /** The engine reads definitions from files, and reads them again for a rerun. */
    private Path workflow() {
        try (InputStream xml = Objects.requireNonNull(Sqoop2SubmissionRuns.class.getResourceAsStream("workflow.xml"))) {
            Path home = call.ladle().installation().home();
            Path file = OwnerOnlyFiles.createDirectories(home.resolve("sqoop2")).resolve("workflow.xml");
            byte[] content = xml.readAllBytes();
            synchronized (Sqoop2SubmissionRuns.class) {
                OwnerOnlyFiles.write(file, content);
            }
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
