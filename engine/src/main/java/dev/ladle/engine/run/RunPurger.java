package dev.ladle.engine.run;

import dev.ladle.engine.workplace.Installation;
import dev.ladle.metastore.runs.RunPurge;
import dev.ladle.metastore.runs.RunStore;
import java.time.Instant;
import java.util.List;

/** Deletes what runs that ended before a time have left, in the metastore and in the home directory. */
public final class RunPurger {
    private final Installation installation;
    private final RunStore runs;
    private final RunFiles files;

    public RunPurger(Installation installation, RunStore runs) {
        this.installation = installation;
        this.runs = runs;
        this.files = new RunFiles(installation.home());
    }

    /** Returns the number of runs. */
    public int runs(Instant before) {
        int purged = new RunPurge(installation.metastore(), before).run(files::deleteAll);
        installation.jobs().purge(before);
        return purged;
    }

    /** Deletes only logs, and returns the number of their runs. */
    public int logs(Instant before) {
        List<String> old = files.withLogsBefore(before).stream()
                .filter(id -> runs.find(id)
                        .map(run -> run.ended().filter(before::isAfter).isPresent())
                        .orElse(true))
                .toList();
        old.forEach(files::deleteAll);
        return old.size();
    }
}
