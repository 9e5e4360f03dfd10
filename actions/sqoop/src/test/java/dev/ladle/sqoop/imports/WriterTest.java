package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.jobs.CommitStore;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.destinations.Faults;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.commit.LeaseTimings;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TransferContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.Mockito;

/** One writer at a time, and commits that only a person can settle. */
class WriterTest {
    private Rig rig;

    @BeforeEach
    void hundredRows(@TempDir Path directory) {
        rig = new Rig(TestDatabase.h2(), directory)
                .sql("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t SELECT x FROM SYSTEM_RANGE(1, 100)");
    }

    @AfterEach
    void close() throws Exception {
        rig.close();
    }

    @Test
    void runsOfOneJobWaitForEachOther() throws Exception {
        rig.patience = Optional.empty();
        ExecutorService threads = Executors.newCachedThreadPool();
        PrepareAction untilOthersWait =
                () -> holds(() -> rig.messages.stream().anyMatch(text -> text.startsWith("Waiting")));
        List<Callable<TransferResult>> runs = IntStream.range(0, 4)
                .<Callable<TransferResult>>mapToObj(run ->
                        () -> rig.pull().append("id").prepare(untilOthersWait).run(Rig.step("instance-" + run)))
                .toList();
        long rows = 0;
        for (Future<TransferResult> run : threads.invokeAll(runs)) {
            rows += run.get().rows();
        }
        threads.shutdown();
        assertThat(rows).isEqualTo(100);
        assertThat(rig.ids()).hasSize(100).doesNotHaveDuplicates();
    }

    @Test
    void bothTheCursorAndTheDestinationAreHeld() throws Exception {
        PrepareAction rivals = () -> {
            assertThatThrownBy(rig.pull().append("id").into(rig.root.child("other"))::run)
                    .hasMessageContaining("in use by pull of run run-monday");
            assertThatThrownBy(rig.pull().mode(Mode.REPLACE)::run).hasMessageContaining("in use by");
            assertThatThrownBy(() -> rig.jobs().cursors().set(Pull.JOB, "1")).hasMessageContaining("in use by");
        };
        rig.pull().append("id").prepare(rivals).run(Rig.step("monday"));
        assertThat(rig.names(rig.root)).containsExactly("out");
    }

    @Test
    void aDirectoryIsHeldAndRecoveredUnderAnyOfItsNames() throws Exception {
        rig.storage.createDirectories(rig.out);
        Location link =
                Location.of(Files.createSymbolicLink(rig.root.child("link").toPath(), rig.out.toPath()));
        PrepareAction rivals = () -> List.of(link, link.child("x").child(".."))
                .forEach(name -> assertThatThrownBy(rig.pull().mode(Mode.APPEND).into(name)::run)
                        .hasMessageContaining("in use by"));
        crash(rig.pull().append("id").inline().mappers(2).prepare(rivals), "rename.*/new/part-m-00001, ");

        rig.pull().append("id").inline().into(link).run();
        assertThat(rig.ids()).hasSize(100).doesNotHaveDuplicates();
    }

    @Test
    void anImportDoesNotFollowALinkThatItsPrepareDeleted() throws Exception {
        rig.storage.createDirectories(rig.out);
        Path link = Files.createSymbolicLink(rig.root.child("link").toPath(), rig.out.toPath());
        Pull pull = rig.pull()
                .append("id")
                .into(Location.of(link))
                .prepare(() -> link.toFile().delete());

        assertThatThrownBy(pull::run).hasMessageContaining("<prepare> deleted the link");
        assertThat(rig.ids()).isEmpty();
    }

    @Test
    void aDirectoryAndOneInsideItHaveOneWriterAndOneRecovery() throws Exception {
        Location inner = rig.out.child("day");
        PrepareAction rivals = () -> {
            assertThatThrownBy(rig.pull().mode(Mode.REPLACE)::run).hasMessageContaining("in use by");
            holds(() -> rig.pull().into(rig.root.child("outer")).run().rows() == 100);
        };
        crash(rig.pull().append("id").into(inner).prepare(rivals), "rename.*/new, ");

        rig.pull().where("id < 0").mode(Mode.APPEND).run();
        assertThat(rig.ids(inner)).hasSize(100);
        assertThat(rig.lastValue()).contains("100");
    }

    @Test
    void aKillEndsTheWait() throws Exception {
        rig.patience = Optional.empty();
        PrepareAction killedWaiter = () -> {
            rig.cancellation.request();
            assertThatThrownBy(rig.pull()::run).isInstanceOf(CancellationException.class);
            throw new TransferException("enough");
        };
        assertThatThrownBy(rig.pull().prepare(killedWaiter)::run).hasMessage("enough");
    }

    @Test
    void aRunThatStoodStillPastItsLeaseCannotCommit() throws Exception {
        Location other = rig.root.child("other");
        Faults stall = Faults.at("write", Faults.Kind.STALL, () -> {
            rig.passTime();
            holds(() -> rig.pull().append("id").into(other).run().rows() == 100);
        });
        assertThatThrownBy(() -> rig.pull()
                        .append("id")
                        .run(CommitLog.commandOrigin(), stall.around(rig.storage), rig.metastore))
                .hasMessageContaining("another took over");
        assertThat(rig.names(rig.root)).containsExactly("other");
    }

    @Test
    void aLeaseRenewsItselfWhileItsOwnerWorks() throws Exception {
        TransferContext site = Mockito.mock(TransferContext.class);
        CommitLog journal = new CommitLog(
                rig.jobs(), CommitLog.commandOrigin(), new LeaseTimings(Duration.ofMillis(40), rig.patience), site);
        Supplier<String> expiry = () -> rig.metastore
                .value(String.class, "SELECT content FROM job_entry WHERE shelf = 'lease'")
                .orElseThrow();
        try (Lease ignored = journal.lease("place", Optional.empty())) {
            String first = expiry.get();
            Eventually.holds("the lease is extended", () -> !expiry.get().equals(first));
        }
    }

    @Test
    void aCrashedCommitIsFinishedBeforePrepareRuns() throws Exception {
        crash(rig.pull().append("id"), "rename.*/new, ");
        rig.pull()
                .append("id")
                .prepare(() -> holds(() -> rig.ids().size() == 100))
                .run();
        assertThat(rig.lastValue()).contains("100");
    }

    @Test
    void whatACrashLeftInADatedDirectoryGoesWithTheNextDays() throws Exception {
        crash(rig.pull().into(rig.root.child("monday")), "write");
        assertThat(rig.names(rig.root)).singleElement().asString().startsWith(".ladle-staging-");
        rig.pull().into(rig.root.child("tuesday")).run();
        assertThat(rig.names(rig.root)).containsExactly("tuesday");
    }

    @Test
    void stagedFilesThatWereDamagedAreDiscardedAndReadAgain() throws Exception {
        crash(rig.pull().append("id"), "rename.*/new, ");
        rig.write(rig.storage.list(rig.root).get(0).location().child("new").child("part-m-00000"), "1\n");
        rig.pull().append("id").run();
        assertThat(rig.ids()).hasSize(100).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 100"})
    void aCommitThatLeftNoTraceWaitsForAPerson(boolean committed, int rowsAfterwards) throws Exception {
        Pull pull = rig.pull().append("id");
        crash(pull, "rename.*/new, ");
        rig.storage.delete(rig.root);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(pull::run).hasMessageContaining("ladle resolve");
        }
        CommitStore commits = rig.jobs().commits();
        assertThat(commits.resolve(commits.unknown().get(0).id(), committed)).isTrue();
        assertThat(pull.run().rows()).isEqualTo(rowsAfterwards);
    }

    @Test
    void anIntruderInAHalfPublishedCommitIsNeverOverwritten() throws Exception {
        rig.storage.createDirectories(rig.out);
        Pull pull = rig.pull().append("id").mappers(2);
        crash(pull, "rename.*/new/part-m-00001, ");
        rig.write(rig.out.child("part-m-00001"), "0\n");
        assertThatThrownBy(pull::run).hasMessageContainingAll("something else made", "ladle resolve");
        CommitStore commits = rig.jobs().commits();
        commits.resolve(commits.unknown().get(0).id(), false);
        pull.run();
        assertThat(rig.ids()).hasSize(101).doesNotHaveDuplicates();
    }

    @Test
    void oldDataIsKeptWhenSomethingTakesItsPlaceInMidSwap() throws Exception {
        rig.pull().run();
        crash(rig.pull().mode(Mode.REPLACE), "rename.*/new, ");
        rig.write(rig.out.child("stranger"), "0\n");
        assertThatThrownBy(rig.pull().mode(Mode.REPLACE)::run).hasMessageContaining("The old files are in");
        assertThat(rig.ids(rig.storage.list(rig.root).get(0).location().child("old")))
                .hasSize(100);
    }

    private void crash(Pull pull, String pattern) {
        Faults crash = Faults.crashAt(pattern);
        assertThatThrownBy(() ->
                        pull.run(CommitLog.commandOrigin(), crash.around(rig.storage), crash.around(rig.metastore)))
                .hasMessageContaining("injected");
        rig.passTime();
    }

    private static void holds(Callable<Boolean> condition) {
        try {
            Eventually.holds("the condition holds", condition);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
