package dev.ladle.app.store;

import dev.ladle.app.terminal.Invocation;
import dev.ladle.app.terminal.Table;
import dev.ladle.app.terminal.Text;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitStore;
import dev.ladle.metastore.jobs.JobStore;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resolve",
        description = "Settle a commit whose outcome Ladle cannot establish. Without an ID, list such commits.",
        footerHeading = "%nExamples:%n",
        footer = {"  ladle resolve", "  ladle resolve 3f2a9c1e --committed", "  ladle resolve 3f2a9c1e --discard"})
public final class ResolveCommand implements Runnable {
    private static final int SHORTEST_PREFIX = 8;

    private final Invocation invocation;

    @Parameters(
            arity = "0..1",
            paramLabel = "ID",
            description = "The commit's id or its first eight characters, or its run's id or number.")
    private @Nullable String id;

    @Option(names = "--committed", description = "Its rows are there. They are not written again.")
    private boolean committed;

    @Option(names = "--discard", description = "Its rows are not there. The next attempt writes them.")
    private boolean discard;

    public ResolveCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        CommitStore commits = Stores.jobs(invocation).commits();
        String given = id;
        if (given == null && !committed && !discard) {
            list(commits.unknown());
            return;
        }
        if (given == null || committed == discard) {
            throw new LadleException("give an ID and either --committed or --discard. 'ladle resolve' lists the IDs");
        }
        List<CommitRecord> named = commits.unknown().stream()
                .filter(commit -> names(given, commit))
                .toList();
        if (named.size() > 1) {
            list(named);
            throw new LadleException(given + " stands for " + named.size() + " commits. Resolve each by its own id");
        }
        if (named.isEmpty() || !commits.resolve(named.get(0).id(), committed)) {
            throw new LadleException(
                    "no commit of unknown outcome goes by '" + given + "'. 'ladle resolve' lists them");
        }
        CommitRecord commit = named.get(0);
        invocation
                .err()
                .println("Commit " + commit.id() + (committed ? " counts as done." : " is discarded.")
                        + advice(commit.run()));
    }

    private static String advice(String run) {
        if (JobStore.ofAnotherHome(run)) {
            return " Its run is " + run + ": rerun it in that home.";
        }
        return run.isEmpty() ? "" : " Go on with: ladle rerun " + run;
    }

    private static boolean names(String given, CommitRecord commit) {
        return (given.length() >= SHORTEST_PREFIX && commit.id().startsWith(given))
                || (!given.isEmpty() && namesRun(given, commit.run()));
    }

    /** A number stands for this home's run. */
    private static boolean namesRun(String given, String run) {
        return JobStore.ofAnotherHome(run) ? run.equals(given) : run.matches("0*" + Pattern.quote(given) + "(-.*)?");
    }

    private void list(List<CommitRecord> unknown) {
        Table table = new Table("ID", "RUN", "NODE", "ROWS", "DESTINATION", "REASON");
        unknown.forEach(commit -> table.add(
                commit.id(),
                commit.run(),
                commit.node(),
                Text.count(commit.rows()),
                commit.destination(),
                commit.reason().orElse("")));
        table.print(invocation.out());
        if (unknown.isEmpty()) {
            invocation.err().println("No commit has an unknown outcome.");
        }
    }
}
