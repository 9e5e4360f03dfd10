package dev.ladle.transfer.directory;

import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.directory.StagedFilePublishPlan.Style;
import dev.ladle.transfer.directory.UploadPlan.PendingUpload;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Committer.Outcome;
import dev.ladle.transfer.storage.Bucket;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;

/**
 * Carries out an {@link UploadPlan}. Each step completes an upload, which can happen only once, or deletes an object that is
 * still as the plan found it. The plan can therefore be resumed from any point, even beside a stalled writer.
 *
 * <p>Until its marker is published a commit has changed nothing, and can fail. From then on it goes only forward. Deleting the
 * marker is its last step.
 */
final class UploadPublisher {
    private final Storage storage;
    private final Bucket bucket;
    private final Location destination;
    private final String commit;
    private final Location marker;

    private UploadPublisher(Storage storage, Bucket bucket, Location destination, String commit) {
        this.storage = storage;
        this.bucket = bucket;
        this.destination = destination;
        this.commit = commit;
        marker = destination.child(UploadPlan.markerName(commit));
    }

    /** Absent outside a bucket. */
    static Optional<UploadPublisher> of(Storage storage, Location destination, String commit) throws IOException {
        return storage.bucketOf(destination).map(bucket -> new UploadPublisher(storage, bucket, destination, commit));
    }

    /** Keeps Ladle's own readers from a directory that holds a part of a commit. */
    static void requireNonePartlyPublished(List<Storage.Entry> listing) {
        for (Storage.Entry entry : listing) {
            if (UploadPlan.commitOfMarker(entry.location()).isPresent()) {
                throw new TransferException("An import or a compaction has published only some of its files in "
                        + entry.location().parent() + ". Wait for it to end or, if it was interrupted, run it again,"
                        + " which finishes its commit. If that commit has been resolved by hand, old and new files may be mixed:"
                        + " replace the directory, or put them in order and delete " + entry.location() + ".");
            }
        }
    }

    Outcome publish(StagedFilePublishPlan publication) throws IOException {
        StagingDirectory staging = StagingDirectory.of(destination, commit, publication.style());
        Optional<UploadPlan> plan = plan(staging);
        if (plan.isPresent()) {
            return carryOut(plan.get(), staging, publication.style() == Style.CREATE);
        }
        return bucket.head(marker).isEmpty() && hasReached(publication)
                ? Outcome.DONE
                : Outcome.unknown("its staged files are gone");
    }

    /** Finishes a commit of which only the marker tells, and cleans up. */
    Outcome finishLost() throws IOException {
        for (StagingDirectory staging : StagingDirectory.allOf(destination, commit)) {
            Optional<UploadPlan> plan = plan(staging);
            if (plan.isPresent()) {
                Outcome outcome = carryOut(plan.get(), staging, false);
                if (outcome.state() == CommitState.DONE) {
                    cleanUp(true);
                }
                return outcome;
            }
        }
        return Outcome.unknown("its staged files are gone");
    }

    /**
     * Takes back what a failed commit has added. What it has replaced cannot come back, so the marker then stays. A
     * replacement that has published all its files is left as it is, since the old ones may be gone.
     */
    void withdraw(DirectoryCommitIntent intent) throws IOException {
        Style style = intent.publication().style();
        List<PendingUpload> uploads = intent.uploads().isPresent()
                ? intent.uploads().get()
                : plan(StagingDirectory.of(destination, commit, style))
                        .map(UploadPlan::uploads)
                        .orElse(List.of());
        if (uploads.isEmpty() || !uploads.get(0).location().equals(marker)) {
            // The directory has been copied here since, so only the names tell which files are the commit's.
            if (style == Style.ADD) {
                new StagedFilePublisher(storage, destination, commit, intent.publication()).withdraw();
                bucket.remove(marker);
            }
            return;
        }
        // Without the plan a stalled writer starts no new upload.
        StagingDirectory staging = StagingDirectory.of(destination, commit, style);
        bucket.remove(staging.uploadPlan());
        journal(staging).abortAll(destination, false);
        List<PendingUpload> published = new ArrayList<>();
        boolean whole = true;
        for (PendingUpload upload : uploads) {
            bucket.abort(upload.upload());
            if (upload.location().equals(marker)) {
                continue;
            }
            if (isPublished(upload)) {
                published.add(upload);
            } else {
                whole &= upload.location().equals(destination.child(StagedFiles.SUCCESS));
            }
        }
        boolean stays = whole && (style == Style.SWAP || style == Style.COMPACT);
        // The hidden record goes last, so that no file is ever visible without it.
        Collections.reverse(published);
        for (PendingUpload upload : published) {
            if (!stays && upload.replaced().isEmpty()) {
                bucket.remove(upload.location());
            }
        }
        if (!stays && published.stream().allMatch(upload -> upload.replaced().isEmpty())) {
            bucket.remove(marker);
        }
    }

    /** Removes the commit's pending uploads and its staged objects. */
    void cleanUp(boolean done) throws IOException {
        for (StagingDirectory staging : StagingDirectory.allOf(destination, commit)) {
            if (done && bucket.head(marker).isPresent()) {
                endResolved(staging);
            }
            journal(staging).abortAll(destination, done);
            storage.delete(staging.root());
        }
    }

    /** Ends a commit that a person has declared done. Its marker stays if old files would remain among the new. */
    private void endResolved(StagingDirectory staging) throws IOException {
        Optional<UploadPlan> plan = plan(staging);
        if (plan.isEmpty()) {
            return;
        }
        for (PendingUpload file : replaces(plan.get()) ? plan.get().files() : List.<PendingUpload>of()) {
            if (bucket.head(file.location())
                    .filter(head ->
                            head.writtenBy(commit) || !Optional.of(head.etag()).equals(file.replaced()))
                    .isEmpty()) {
                return;
            }
        }
        end(plan.get(), staging);
    }

    private Outcome carryOut(UploadPlan plan, StagingDirectory staging, boolean creates) throws IOException {
        if (!plan.marker().location().equals(marker)) {
            return Outcome.unknown("it was begun in " + plan.marker().location().parent() + ", and copied unfinished");
        }
        if (!isPublished(plan.marker())) {
            boolean pending = bucket.countParts(plan.marker().upload()).isPresent();
            Optional<String> obstacle = pending ? obstacle(plan, creates) : Optional.empty();
            if (obstacle.isPresent()) {
                // A stalled writer can now take no step, unless it has just taken the first.
                bucket.abort(plan.marker().upload());
            }
            if (!(obstacle.isPresent() ? isPublished(plan.marker()) : pending && complete(plan.marker()))) {
                // The marker is also gone once the commit has ended.
                return arePublished(plan.files())
                        ? Outcome.DONE
                        : obstacle.map(Outcome::failed)
                                .orElse(Outcome.unknown("its uploads were aborted, or what it published was removed"));
            }
        }
        bucket.removeUnchanged(plan.oldFlag().stream().toList(), commit);
        for (PendingUpload file : plan.files()) {
            // A file that was only added may have been published and moved away, so it is not uploaded again.
            if (!complete(file)
                    && !(replaces(plan) && uploadAnew(file.location(), file.source(), file.replaced(), staging))) {
                return Outcome.unknown("something else has written or removed " + file.location()
                        + ", or aborted its upload. Its staged file is "
                        + file.source().location());
            }
        }
        return end(plan, staging);
    }

    /** The steps that follow the last file. */
    private Outcome end(UploadPlan plan, StagingDirectory staging) throws IOException {
        bucket.removeUnchanged(plan.removals(), commit);
        Location flag = destination.child(StagedFiles.SUCCESS);
        boolean lacksFlag = plan.flag().isPresent()
                ? !complete(plan.flag().get())
                : plan.oldFlag().isPresent();
        if (lacksFlag
                && !uploadAnew(flag, staging.nothing(), Optional.empty(), staging)
                && bucket.head(flag).isEmpty()) {
            return Outcome.unknown("all its files are there, but " + flag + " could not be written");
        }
        bucket.remove(marker);
        return Outcome.DONE;
    }

    /**
     * Publishes a file by an upload that starts now. It checks that the commit is open after it has noted that upload, so
     * whoever ends the commit later aborts it.
     */
    private boolean uploadAnew(
            Location place, Storage.Entry source, Optional<String> replaced, StagingDirectory staging)
            throws IOException {
        Optional<Bucket.Head> found = bucket.head(place);
        if (found.isPresent() && !found.map(Bucket.Head::etag).equals(replaced)) {
            return found.get().writtenBy(commit);
        }
        if (source.length() > 0 && bucket.head(source.location()).isEmpty()) {
            return false;
        }
        String batch = UUID.randomUUID().toString();
        Bucket.Upload upload =
                journal(staging).start(List.of(place), commit, batch).get(0);
        if (bucket.head(marker).isEmpty() || bucket.head(staging.uploadPlan()).isEmpty()) {
            bucket.abort(upload);
            journal(staging).forget(batch);
            return false;
        }
        List<String> parts =
                bucket.copy(List.of(new Bucket.Copy(source, upload))).get(0);
        return complete(new PendingUpload(upload, parts, replaced, source));
    }

    private static boolean replaces(UploadPlan plan) {
        return !plan.removals().isEmpty()
                || plan.files().stream().anyMatch(file -> file.replaced().isPresent());
    }

    private boolean arePublished(List<PendingUpload> files) throws IOException {
        for (PendingUpload file : files) {
            if (!isPublished(file)) {
                return false;
            }
        }
        return !files.isEmpty();
    }

    /** Why a commit that has changed nothing yet could not be finished, if that is so. */
    private Optional<String> obstacle(UploadPlan plan, boolean creates) throws IOException {
        if (creates && storage.exists(destination)) {
            return Optional.of("something else made " + destination + " meanwhile");
        }
        for (PendingUpload upload : plan.uploads()) {
            if (!bucket.countParts(upload.upload())
                    .equals(OptionalInt.of(upload.parts().size()))) {
                return Optional.of("its upload of " + upload.location() + " was aborted");
            }
        }
        for (PendingUpload file : plan.files()) {
            if (!bucket.head(file.location()).map(Bucket.Head::etag).equals(file.replaced())) {
                return Optional.of("something else made or changed " + file.location() + " meanwhile");
            }
        }
        return Optional.empty();
    }

    /** It looks first, since not every store heeds the condition of a request. */
    private boolean complete(PendingUpload upload) throws IOException {
        Optional<Bucket.Head> found = bucket.head(upload.location());
        if (found.filter(head -> head.writtenBy(commit)).isPresent()) {
            return true;
        }
        Optional<String> etag = found.map(Bucket.Head::etag);
        return (etag.isEmpty() || etag.equals(upload.replaced()))
                && bucket.complete(upload.upload(), upload.parts(), etag, commit);
    }

    private boolean isPublished(PendingUpload upload) throws IOException {
        return bucket.head(upload.location())
                .filter(head -> head.writtenBy(commit))
                .isPresent();
    }

    /** A compaction of another's files leaves no hidden record. */
    private boolean hasReached(StagedFilePublishPlan publication) throws IOException {
        if (publication.style() != Style.COMPACT) {
            return new CommitManifestFiles(storage, destination).reached(publication);
        }
        for (String name : publication.names()) {
            if (bucket.head(destination.child(name))
                    .filter(head -> head.writtenBy(commit))
                    .isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private Optional<UploadPlan> plan(StagingDirectory staging) throws IOException {
        Location file = staging.uploadPlan();
        try {
            return Optional.of(Json.readStored(
                    storage.readText(file), UploadPlan.class, DirectoryCommitIntent.VERSION, file.text()));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    private UploadJournal journal(StagingDirectory staging) {
        return new UploadJournal(storage, bucket, staging);
    }
}
