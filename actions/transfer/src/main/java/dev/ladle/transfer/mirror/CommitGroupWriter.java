package dev.ladle.transfer.mirror;

import dev.ladle.transfer.changelog.LogRange;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.mirror.CommitGroup.MirrorSource;
import dev.ladle.transfer.mirror.MirrorProgress.TableMark;
import dev.ladle.transfer.mirror.MirrorProgress.TablePosition;
import dev.ladle.transfer.mirror.scan.ChangeHistory;
import dev.ladle.transfer.mirror.scan.InexactSnapshotException;
import dev.ladle.transfer.mirror.scan.SeveralTablesScan;
import dev.ladle.transfer.mirror.scan.TableUpdate;
import dev.ladle.transfer.mirror.scan.TableUpdateScan;
import dev.ladle.transfer.mirror.spool.ChangeSpool;
import dev.ladle.transfer.mirror.spool.LoggedTransaction;
import dev.ladle.transfer.mirror.spool.SpooledTable;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.pipeline.TransferResult;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** Commits what the log and the snapshot hold for one group of tables. */
final class CommitGroupWriter {
    private final CommitGroup group;
    private final AlignedSnapshot snapshot;
    private final Map<String, TableUpdate> updates = new LinkedHashMap<>();
    private final List<TableUpdate> work;
    private final Map<String, Optional<String>> reloadReasons = new HashMap<>();
    private final boolean endsAtSnapshot;
    private final MirrorCursor next;

    /** @param forcedReloads reasons for reloads that neither the plans nor the log show, by the table's name */
    CommitGroupWriter(
            CommitGroup group, AlignedSnapshot snapshot, ChangeSpool spool, Map<String, String> forcedReloads) {
        this.group = group;
        this.snapshot = snapshot;
        // The tables of a group must all end at the same transaction.
        endsAtSnapshot = !snapshot.isExact()
                && (snapshot.oneReader()
                        || !group.plans().stream().allMatch(plan -> plan.reachesEndOfLog(spool.table(plan.index()))));
        for (TablePlan plan : group.plans()) {
            SpooledTable changes = spool.table(plan.index());
            Optional<String> reload =
                    plan.reloadReason(changes).or(() -> Optional.ofNullable(forcedReloads.get(plan.name())));
            reloadReasons.put(plan.name(), reload);
            updates.put(
                    plan.name(),
                    new TableUpdate(
                            plan.table().rows(),
                            plan.logged().key(),
                            changes,
                            reload.isPresent(),
                            endsAtSnapshot,
                            history(plan),
                            new AtomicLong()));
        }
        work = updates.values().stream().filter(TableUpdate::hasWork).toList();
        next = nextCursor();
    }

    boolean hasWork() {
        return !work.isEmpty();
    }

    /** The clause that says why a table is reloaded, if it is. */
    Optional<String> reloadReason(TablePlan plan) {
        return Objects.requireNonNull(reloadReasons.get(plan.name()));
    }

    /** Where a table stands after {@link #commit}, or without one if the group has no work. */
    Optional<TablePosition> position(TablePlan plan) {
        return (hasWork() ? Optional.of(next) : group.stored())
                .map(cursor -> new TablePosition(
                        next.logPosition(),
                        new TableMark(cursor.id(), plan.logged().version())));
    }

    TransferResult commit(TransferEnvironment environment) throws IOException {
        String name =
                CommitGroup.nameOf(group.plans().stream().map(TablePlan::name).toList());
        if (endsAtSnapshot && !snapshot.snapshot().isOneMoment()) {
            throw new InexactSnapshotException(name);
        }
        Checkpoint checkpoint = Checkpoint.of(snapshot.range().display(next.logPosition()), next);
        Source source = new MirrorSource(
                group.cursor(),
                name,
                () -> group.together()
                        ? new SeveralTablesScan(work, snapshot.snapshot(), checkpoint)
                        : new TableUpdateScan(work.get(0), snapshot.snapshot(), checkpoint));
        try (Transfer transfer = Transfer.open(environment, source, group.destination())) {
            if (!MirrorCursor.find(environment.log(), group.cursor()).equals(group.stored())) {
                throw new StalePlanException(group.destination().traits().name());
            }
            return transfer.commit(source, group.destination());
        }
    }

    /** How many rows {@link #commit} has delivered of a table. */
    long rows(TablePlan plan) {
        return Objects.requireNonNull(updates.get(plan.name())).delivered().get();
    }

    private MirrorCursor nextCursor() {
        Map<String, MirrorCursor.TableVersion> versions = new TreeMap<>();
        for (TablePlan plan : group.plans()) {
            versions.put(
                    plan.name(),
                    new MirrorCursor.TableVersion(
                            plan.table().options(plan.logged()), plan.logged().version()));
        }
        LogRange range = snapshot.range();
        long mostChanges = updates.values().stream()
                .mapToLong(update -> update.changes().count())
                .max()
                .orElse(0);
        return MirrorCursor.of(
                endsAtSnapshot ? range.snapshotPosition() : range.end(),
                ChangeHistory.nextSequence(sequence(), mostChanges),
                group.outages(),
                versions);
    }

    private Optional<ChangeHistory> history(TablePlan plan) {
        LogRange range = snapshot.range();
        return Optional.of(plan.table())
                .filter(MirroredTable::appends)
                .map(any -> new ChangeHistory(
                        sequence(), new LoggedTransaction(range.display(range.end()), snapshot.taken(), false)));
    }

    /** A cursor that starts afresh takes its numbers from the clock, so that they still rise after a reset. */
    private long sequence() {
        return group.stored()
                .map(MirrorCursor::sequence)
                .orElseGet(() -> ChronoUnit.MICROS.between(Instant.EPOCH, snapshot.taken()));
    }

    /** Taking the lease has brought a commit to light that the plans did not know of. */
    static final class StalePlanException extends TransferException {
        StalePlanException(String destination) {
            super("The cursor moved while the commit to " + destination + " was being prepared.");
        }
    }
}
