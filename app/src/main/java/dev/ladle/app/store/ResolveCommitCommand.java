package dev.ladle.app.store;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ladle.app.sqoop.SqoopLauncher;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.app.terminal.TextTable;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.sqoop.Sqoop;
import dev.ladle.sqoop.api.TransferClient;
import dev.ladle.sqoop.api.TransferClient.UnresolvedCommit;
import dev.ladle.transfer.load.AbandonedExportRegistry;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resolve",
        description =
                "Settle a commit whose outcome is unknown, or an export whose process is gone. Without an ID, list them.",
        footer = {
            "  ladle resolve",
            "  ladle resolve 3f2a9c1e --committed",
            "  ladle resolve 3f2a9c1e --discard",
            "  ladle resolve 3f2a9c1e -- --connect jdbc:mariadb://db/shop --username ladle -P"
        })
public final class ResolveCommitCommand extends Subcommand implements Runnable {
    private static final int SHORTEST_PREFIX = 8;

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ID",
            description = "The commit's id or its first eight characters, or its run's id or number.")
    private @Nullable String id;

    @Parameters(
            index = "1..*",
            paramLabel = "FLAG",
            description = "After --: an export's --connect and login, to end its transaction now and free its locks.")
    private List<String> login = List.of();

    @Option(names = "--committed", description = "Its rows are there. They are not written again.")
    private boolean committed;

    @Option(names = "--discard", description = "Its rows are not there. The next attempt writes them.")
    private boolean discard;

    @Override
    public void run() {
        TransferClient transfers = invocation().transfers();
        List<UnresolvedCommit> open = transfers.unresolvedCommits();
        String given = id;
        if (given == null && !committed && !discard) {
            list(open);
            return;
        }
        if (given == null || (committed && discard) || (!committed && !discard && login.isEmpty())) {
            throw new LadleException(
                    "give an ID and either --committed or --discard, or an export's login after --. 'ladle resolve' lists the IDs");
        }
        UnresolvedCommit commit = named(given, open);
        if (!login.isEmpty() && !commit.abandonedExport()) {
            throw new LadleException(
                    "commit " + commit.id() + " is no export whose process is gone, so it takes no login");
        }
        if (committed || discard) {
            if (commit.reason().isEmpty()) {
                throw new LadleException(
                        "commit " + commit.id() + " needs no decision. To settle it, run: " + settling(commit));
            } else if (committed) {
                transfers.markCommitted(commit.id());
            } else {
                transfers.discard(commit.id());
            }
            remark("Commit " + commit.id() + (committed ? " counts as done." : " is discarded.")
                    + advice(commit.run()));
        }
        if (login.isEmpty()) {
            warnOfLocks(commit);
        } else {
            invocation().command("resolve", workplace -> {
                new Sqoop(workplace, new SqoopLauncher.Terminal(invocation())).settleExport(commit.id(), login);
                return commit;
            });
        }
    }

    private UnresolvedCommit named(String given, List<UnresolvedCommit> open) {
        List<UnresolvedCommit> named =
                open.stream().filter(commit -> names(given, commit)).toList();
        if (named.size() > 1) {
            list(named);
            throw new LadleException(given + " stands for " + named.size() + " commits. Resolve each by its own id");
        }
        if (named.isEmpty()) {
            throw new LadleException(
                    "no commit of unknown outcome goes by '" + given + "'. 'ladle resolve' lists them");
        }
        return named.get(0);
    }

    private static String advice(String run) {
        if (JobStore.ofAnotherHome(run)) {
            return " Its run is " + run + ": rerun it in that home.";
        }
        return run.isEmpty() ? "" : " Go on with: ladle rerun " + run;
    }

    private static boolean names(String given, UnresolvedCommit commit) {
        return (given.length() >= SHORTEST_PREFIX && commit.id().startsWith(given))
                || (!given.isEmpty() && namesRun(given, commit.run()));
    }

    /** A number stands for this home's run. */
    private static boolean namesRun(String given, String run) {
        return JobStore.ofAnotherHome(run) ? run.equals(given) : run.matches("0*" + Pattern.quote(given) + "(-.*)?");
    }

    private void list(List<UnresolvedCommit> open) {
        TextTable table = new TextTable("ID", "RUN", "NODE", "ROWS", "DESTINATION", "REASON");
        open.forEach(commit -> table.add(
                commit.id(),
                commit.run(),
                commit.node(),
                TerminalFormat.count(commit.rows()),
                commit.destination(),
                commit.reason()
                        .orElse("its process is gone"
                                + (AbandonedExportRegistry.mayHoldLocks(commit.destination())
                                        ? "; it may hold row locks"
                                        : ""))));
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        open.forEach(commit -> list.addObject()
                .put("id", commit.id())
                .put("run", commit.run())
                .put("node", commit.node())
                .put("rows", commit.rows())
                .put("destination", commit.destination())
                .put("reason", commit.reason().orElse(null))
                .put("abandonedExport", commit.abandonedExport()));
        print(list, () -> print(table));
        open.forEach(this::warnOfLocks);
        if (open.isEmpty()) {
            remark("No commit has an unknown outcome.");
        }
    }

    private void warnOfLocks(UnresolvedCommit commit) {
        if (AbandonedExportRegistry.mayHoldLocks(commit.destination())) {
            remark("Any row locks stay until the next export to the table, a resume or rerun, or: " + settling(commit));
        }
    }

    private static String settling(UnresolvedCommit commit) {
        return "ladle resolve " + commit.id() + " -- --connect "
                + commit.destination().split(" ", 2)[0] + " --username USER -P";
    }
}
