package dev.ladle.metastore.jobs;

import dev.ladle.metastore.storage.Namespace;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The entries of saved jobs. */
record SavedJobEntries(Documents documents, FieldEncryptor sealer) {
    private static final Namespace SHELF = new Namespace("job", false);

    /** Also by a job of another group whose key is spelled the same, as the two would share password and cursor. */
    boolean taken(JobName name) {
        return documents.get(SHELF, name.key()).isPresent();
    }

    boolean exists(JobName name) {
        return entry(name).isPresent();
    }

    Optional<SavedJob> find(JobName name) {
        return entry(name)
                .map(entry -> Document.parse(sealer.unseal(entry.text("sealed")), name.key()))
                .map(job -> new SavedJob(
                        name,
                        job.texts("arguments"),
                        job.documents("settings").stream()
                                .collect(Collectors.toMap(one -> one.text("name"), one -> one.text("value")))));
    }

    List<JobName> all() {
        return documents
                .all(SHELF)
                .map(SavedJobEntries::name)
                .sorted(Comparator.comparing(JobName::group).thenComparing(JobName::name))
                .toList();
    }

    void put(SavedJob job) {
        List<Document> settings = job.settings().entrySet().stream()
                .map(setting -> new Document().set("name", setting.getKey()).set("value", setting.getValue()))
                .toList();
        Document secret = new Document().setTexts("arguments", job.arguments()).setDocuments("settings", settings);
        documents.put(
                SHELF,
                job.name().key(),
                new Document()
                        .set("group", job.name().group())
                        .set("name", job.name().name())
                        .set("sealed", sealer.seal(secret.json())));
    }

    void delete(JobName name) {
        documents.delete(SHELF, name.key());
    }

    private Optional<Document> entry(JobName name) {
        return documents.get(SHELF, name.key()).filter(entry -> name(entry).equals(name));
    }

    private static JobName name(Document entry) {
        return new JobName(entry.text("group"), entry.text("name"));
    }
}
