package dev.ladle.app.sqoop2;

import dev.ladle.app.http.HttpException;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.sqoop.saved.SavedJobGroups;
import dev.ladle.sqoop.saved.SavedJobManager;
import dev.ladle.sqoop.saved.Sqoop2IdAndHistory;
import dev.ladle.transfer.work.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds saved jobs by number. A job's number is in its note, and so goes with the job however that is deleted. An index
 * from numbers to names only saves reading every job.
 */
final class SavedJobByIdLookup {
    private static final String KIND = "job";
    private static final String INDEX = "job-number/";
    private static final int VERSION = 1;

    private final JobStore store;
    private final SavedJobManager saved;
    private final NamedConnectionStore connections;
    private final String group;

    SavedJobByIdLookup(Workplace workplace) {
        this.store = workplace.jobs();
        this.saved = new SavedJobManager(workplace);
        this.connections = new NamedConnectionStore(workplace);
        this.group = SavedJobGroups.chosen(Optional.empty(), workplace);
    }

    /** Oldest first. */
    List<NumberedJob> all() {
        return store.secrets().names().stream()
                .filter(key -> key.startsWith(INDEX))
                .map(key -> Long.parseLong(key.substring(INDEX.length())))
                .sorted()
                .flatMap(id -> find(id).stream())
                .toList();
    }

    NumberedJob get(long id) {
        return find(id).orElseThrow(() -> new HttpException(404, "there is no job " + id));
    }

    /** Without a name, the job is called after its number. */
    NumberedJob create(
            Optional<String> name, SqoopCommand command, Map<String, String> remarks, Sqoop2IdAndHistory.Stamp now) {
        return store.atomically(() -> {
            Sqoop2IdAndHistory registration = Sqoop2IdAndHistory.next(store, KIND, now);
            NumberedJob job =
                    new NumberedJob(named(name.orElse(KIND + "-" + registration.id())), registration, command, remarks);
            add(job);
            return job;
        });
    }

    /** A job that gets another name starts a new list of executions. Its submissions go by its number. */
    void replace(NumberedJob before, NumberedJob after) {
        store.atomically(() -> {
            if (after.name().equals(before.name())) {
                write(after);
            } else {
                add(after);
                saved.delete(before.name());
            }
            return after;
        });
    }

    void delete(NumberedJob job) {
        saved.delete(job.name());
        store.secrets().delete(INDEX + job.id());
    }

    SavedJobName named(String name) {
        Sqoop2IdAndHistory.requireValidName(name);
        return new SavedJobName(group, name);
    }

    private Optional<NumberedJob> find(long id) {
        return store.secrets()
                .find(INDEX + id)
                .map(this::named)
                .flatMap(name -> saved.note(name)
                        .map(json -> Json.readStored(json, Note.class, VERSION, "Job " + id))
                        .filter(note -> note.registration().id() == id)
                        .map(note -> new NumberedJob(name, note.registration(), saved.get(name), note.remarks())));
    }

    private void add(NumberedJob job) {
        if (!saved.create(job.name(), job.command(), false)) {
            throw new LadleException("There is already a job " + job.name().name() + ". Choose another name");
        }
        write(job);
        store.secrets().set(INDEX + job.id(), job.name().name());
    }

    private void write(NumberedJob job) {
        // Within the transaction, so that the connection cannot be deleted meanwhile.
        connections.get(job.connection());
        saved.replace(
                job.name(),
                job.command(),
                Optional.of(Json.write(new Note(VERSION, job.registration(), job.remarks()))));
    }

    record Note(int version, Sqoop2IdAndHistory registration, Map<String, String> remarks) {}

    /**
     * A saved job that has a number.
     *
     * @param remarks the inputs that no flag holds
     */
    record NumberedJob(
            SavedJobName name, Sqoop2IdAndHistory registration, SqoopCommand command, Map<String, String> remarks) {

        long id() {
            return registration.id();
        }

        String connection() {
            return command.required(Flag.CONNECTION);
        }
    }
}
