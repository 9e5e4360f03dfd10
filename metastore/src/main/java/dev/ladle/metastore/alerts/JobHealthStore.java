package dev.ladle.metastore.alerts;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** How each job has fared. Each method is one transaction, or joins the caller's. */
public record JobHealthStore(Metastore metastore) {
    /** A workflow's name may hold a date, so that each run has a new one. Only so many names of each type are kept. */
    public static final int MOST_NAMES = 2000;

    /** Pruning makes room for this many names, so that it is rare. */
    private static final int ROOM = 200;

    private static final String OF_JOB = " WHERE job_type = ? AND name = ?";

    /** Records a success, and returns whether it ends a failure. A run that began before the failed one does not. */
    public boolean succeeded(JobName job, Instant started, JobHealth.Success success) {
        String type = job.type().name();
        return metastore.transaction(session -> {
            boolean known = !addIfMissing(job, success.ended());
            session.execute(
                    "UPDATE job_health SET lasting = ?, changed = ?, succeeded = ?, row_count = ?,"
                            + " data_time = CASE WHEN data_time > ? THEN data_time ELSE ? END" + OF_JOB,
                    known,
                    utc(success.ended()),
                    utc(success.ended()),
                    success.rows().isPresent() ? success.rows().getAsLong() : null,
                    utc(success.dataTime()),
                    utc(success.dataTime()),
                    type,
                    job.name());
            String recover = "UPDATE job_health SET failed_start = NULL" + OF_JOB + " AND failed_start <= ?";
            return session.execute(recover, type, job.name(), utc(started)) == 1;
        });
    }

    public void failed(JobName job, Instant started, Instant ended) {
        metastore.update(session -> {
            addIfMissing(job, ended);
            session.execute(
                    "UPDATE job_health SET lasting = TRUE, changed = ?, failed_start = ?" + OF_JOB,
                    utc(ended),
                    utc(started),
                    job.type().name(),
                    job.name());
        });
    }

    /** The jobs of a type that ended most recently. */
    public List<JobHealth> of(JobName.Type type) {
        return metastore.rows(
                JobHealthStore::read,
                "SELECT * FROM job_health WHERE job_type = ? ORDER BY changed DESC LIMIT ?",
                type.name(),
                MOST_NAMES);
    }

    /** Returns whether the name is new. */
    private boolean addIfMissing(JobName job, Instant now) {
        String type = job.type().name();
        if (metastore
                .value(Integer.class, "SELECT 1 FROM job_health" + OF_JOB, type, job.name())
                .isPresent()) {
            return false;
        }
        String count = "SELECT COUNT(*) FROM job_health WHERE job_type = ?";
        if (metastore.value(Long.class, count, type).orElseThrow() >= MOST_NAMES) {
            metastore.execute(
                    "DELETE FROM job_health WHERE job_type = ? AND name IN (SELECT name FROM job_health"
                            + " WHERE job_type = ? ORDER BY job_type, lasting DESC, changed DESC OFFSET ? ROWS)",
                    type,
                    type,
                    MOST_NAMES - ROOM);
        }
        metastore.execute(
                "INSERT INTO job_health (job_type, name, changed) VALUES (?, ?, ?)", type, job.name(), utc(now));
        return true;
    }

    private static JobHealth read(ResultSet row) throws SQLException {
        long count = row.getLong("row_count");
        OptionalLong rows = row.wasNull() ? OptionalLong.empty() : OptionalLong.of(count);
        Optional<Instant> dataTime = time(row, "data_time");
        return new JobHealth(
                new JobName(JobName.Type.valueOf(row.getString("job_type")), row.getString("name")),
                time(row, "succeeded").map(ended -> new JobHealth.Success(ended, dataTime.orElseThrow(), rows)),
                time(row, "failed_start").isPresent());
    }
}
