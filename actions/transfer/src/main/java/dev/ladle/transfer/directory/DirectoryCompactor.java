package dev.ladle.transfer.directory;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.ManifestCheckOptions;
import dev.ladle.transfer.pipeline.Compactor;
import dev.ladle.transfer.pipeline.EmptySource;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Joins the small files of a directory, and of each directory below it, in a commit for each.
 *
 * @param checks how strictly the files must match their hidden record
 */
public record DirectoryCompactor(TransferEnvironment environment, Location directory, ManifestCheckOptions checks)
        implements Compactor {
    private static final Source NO_ROWS = new EmptySource();

    @Override
    public List<Result> compact(long targetBytes, boolean dryRun) throws IOException {
        Storage storage = environment.storage();
        storage.requireSafeCommit(directory);
        Location top = storage.canonical(directory);
        List<Result> results = new ArrayList<>();
        Deque<Location> waiting = new ArrayDeque<>(List.of(top));
        while (!waiting.isEmpty()) {
            Location next = waiting.remove();
            DirectoryDestination destination = destination(next);
            try (Transfer transfer = Transfer.open(environment, NO_ROWS, destination)) {
                if (next.equals(top)) {
                    requireCompactable(top);
                }
                List<Storage.Entry> listing = storage.list(next);
                Optional<String> objection = guard().objection(next, listing);
                if (objection.isPresent()) {
                    results.add(leftWhole(next, listing, objection.get()));
                    continue;
                }
                List<Location> below = subdirectories(listing);
                waiting.addAll(below);
                CompactionInput input = CompactionInput.of(destination, listing);
                if (below.isEmpty() || !input.files().isEmpty()) {
                    results.add(compact(transfer, destination, input, targetBytes, dryRun, next.equals(top)));
                }
            }
        }
        return results;
    }

    /**
     * Writes all files of the directory anew in a layout that can hold their values, and records that layout. It is one
     * commit under a lease of its own, and leaves cursors and reruns as a compaction does.
     */
    public void rewrite(Layout layout) throws IOException {
        DirectoryDestination destination = destination(directory);
        Location real = destination.target().directory();
        try (Transfer transfer = Transfer.open(environment, NO_ROWS, destination)) {
            requireCompactable(real);
            refuseAny(real, guard().objectionToSwap(real));
            CompactionInput input =
                    CompactionInput.of(destination, environment.storage().list(real));
            List<CompactionPlanner.Run> runs = DecodingFileJoiner.runs(environment.context(), input, layout);
            // No files are joined, so that each batch can still be deleted or read by itself.
            commit(transfer, destination, input, new CompactionWrite.Job(runs, 0, Optional.of(layout)));
        }
    }

    /** @param named whether the user has named this very directory, so that leaving it whole is an error */
    private Result compact(
            Transfer transfer,
            DirectoryDestination destination,
            CompactionInput input,
            long targetBytes,
            boolean dryRun,
            boolean named)
            throws IOException {
        Location place = input.directory();
        CompactionPlanner.Plan plan = CompactionPlanner.plan(environment.context(), input, targetBytes);
        List<List<JoinablePart>> groups = plan.runs().stream()
                .flatMap(run -> JoinablePart.groups(run.parts(), targetBytes).stream())
                .filter(group -> group.size() > 1)
                .toList();
        Optional<String> objection = groups.isEmpty() ? Optional.empty() : guard().objectionToSwap(place);
        if (objection.isPresent()) {
            refuseAny(place, objection.filter(any -> named));
            return leftWhole(place, input.listing(), objection.get());
        }
        List<JoinablePart> joined = groups.stream().flatMap(List::stream).toList();
        long files = input.files().size();
        if (dryRun || groups.isEmpty()) {
            long rows = joined.stream().mapToLong(JoinablePart::rows).sum();
            return new Result(place.text(), files, joined.size(), groups.size(), rows, plan.left());
        }
        environment.context().info("Joining " + joined.size() + " files in " + place);
        TransferResult result = commit(
                transfer, destination, input, new CompactionWrite.Job(plan.runs(), targetBytes, Optional.empty()));
        return new Result(
                place.text(),
                files,
                result.count(CompactionWrite.JOINED_FILES),
                result.count(TransferResult.FILES),
                result.count(CompactionWrite.JOINED_ROWS),
                plan.left());
    }

    private static TransferResult commit(
            Transfer transfer, DirectoryDestination destination, CompactionInput input, CompactionWrite.Job job)
            throws IOException {
        return transfer.commit(
                NO_ROWS, destination.loadedBy((same, request) -> new CompactionWrite(same, request, input, job)));
    }

    private void requireCompactable(Location named) throws IOException {
        Storage storage = environment.storage();
        if (!storage.isDirectory(named)) {
            throw new TransferException("There is no directory " + named + ".");
        }
        refuseAny(named, guard().objectionAbove(named));
        refuseAny(named, guard().objection(named, storage.list(named)));
    }

    private static void refuseAny(Location directory, Optional<String> objection) {
        if (objection.isPresent()) {
            throw new RewriteRefusedException(
                    "The files in " + directory + " cannot be rewritten: " + objection.get() + ".");
        }
    }

    /** Links are not followed, since they lead out of the directory that was named, or to one that gets its own turn. */
    private List<Location> subdirectories(List<Storage.Entry> listing) throws IOException {
        List<Location> found = new ArrayList<>();
        for (Storage.Entry entry : listing) {
            Location child = entry.location();
            if (entry.directory()
                    && !child.hidden()
                    && environment.storage().canonical(child).equals(child)) {
                found.add(child);
            }
        }
        return found;
    }

    private static Result leftWhole(Location directory, List<Storage.Entry> listing, String reason) {
        List<Storage.Entry> visible =
                listing.stream().filter(entry -> !entry.location().hidden()).toList();
        List<String> names =
                visible.stream().map(entry -> entry.location().name()).toList();
        long files = visible.stream().filter(entry -> !entry.directory()).count();
        return new Result(
                directory.text(), files, 0, 0, 0, names.isEmpty() ? List.of() : List.of(new Left(reason, names)));
    }

    private CompactionGuard guard() {
        return new CompactionGuard(environment.context());
    }

    private DirectoryDestination destination(Location place) throws IOException {
        return DirectoryDestination.of(
                environment,
                ImportTargetDirectory.of(place, ImportTargetDirectory.Mode.APPEND),
                FormatOptions.defaults(ZoneOffset.UTC),
                checks,
                Optional.empty());
    }
}
