package dev.ladle.metastore.alerts;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.text;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.SingleThreadMetastore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The messages that wait to be sent, in a queue for each receiver. One process at a time may send to a receiver, which
 * keeps its messages in order and sends none twice. Each method is one transaction, or joins the caller's.
 *
 * <p>A message is added in the transaction of its event, so that a crash keeps both or neither.
 */
public record Outbox(SingleThreadMetastore metastore) {
    /**
     * A receiver that has messages waiting.
     *
     * @param failures how many attempts in a row have failed
     * @param error why the last one did
     */
    public record Receiver(
            String name, String channel, int failures, Optional<Instant> retryAt, Optional<String> error) {}

    /** A message. Its content is stored encrypted. */
    public record Message(long number, String receiver, Instant created, Instant due, String content) {
        @Override
        public String toString() {
            return "message " + number + " for " + receiver;
        }
    }

    /** How many messages of a channel are due, and when the oldest of them fell due. */
    public record Backlog(String channel, int count, Instant since) {}

    /** Queues a message about a job, to be sent once it is due. */
    public void add(String channel, String receiver, String job, Instant now, Instant due, String content) {
        metastore.update(session -> {
            session.execute(
                    "INSERT INTO outbox_receiver (name, channel) SELECT ?, ?"
                            + " WHERE NOT EXISTS (SELECT 1 FROM outbox_receiver WHERE name = ?)",
                    receiver,
                    channel,
                    receiver);
            session.execute(
                    "INSERT INTO outbox (receiver, channel, job, created, due, sealed) VALUES (?, ?, ?, ?, ?, ?)",
                    receiver,
                    channel,
                    job,
                    utc(now),
                    utc(due),
                    metastore.encrypt(content));
        });
    }

    /**
     * Makes the messages about a job due that were held for later, so that a new one does not overtake them. Returns
     * whether there were any.
     */
    public boolean hasten(String receiver, String job, Instant due) {
        String sql = "UPDATE outbox SET due = ? WHERE receiver = ? AND due > ? AND job = ?";
        return metastore.execute(sql, utc(due), receiver, utc(due), job) > 0;
    }

    public void hastenAll(Instant due) {
        metastore.execute("UPDATE outbox SET due = ? WHERE due > ?", utc(due), utc(due));
    }

    public List<Receiver> receivers() {
        return metastore.rows(Outbox::receiver, "SELECT * FROM outbox_receiver ORDER BY name");
    }

    /** The receivers for which a message is due, also those that wait for a retry. */
    public List<Receiver> withDueMessages(Instant now) {
        return metastore.rows(
                Outbox::receiver,
                "SELECT * FROM outbox_receiver r"
                        + " WHERE EXISTS (SELECT 1 FROM outbox m WHERE m.receiver = r.name AND m.due <= ?)",
                utc(now));
    }

    /** Lets this process alone send to a receiver. Returns false if a living process does so, even this one. */
    public boolean claim(String receiver, ProcessId self) {
        return metastore.transaction(session -> {
            boolean taken = metastore
                    .value(String.class, "SELECT owner FROM outbox_receiver WHERE name = ? AND owner <> ''", receiver)
                    .filter(owner -> !metastore.dead(ProcessId.parse(owner)))
                    .isPresent();
            if (taken) {
                return false;
            }
            metastore.keepAlive(self);
            return session.execute("UPDATE outbox_receiver SET owner = ? WHERE name = ?", self.stored(), receiver) == 1;
        });
    }

    /** The oldest messages for a receiver that are due. */
    public List<Message> due(String receiver, Instant now, int most) {
        return metastore.rows(
                this::message,
                "SELECT * FROM outbox WHERE receiver = ? AND due <= ? ORDER BY receiver, number LIMIT ?",
                receiver,
                utc(now),
                most);
    }

    /** The oldest messages for any receiver, due or not. */
    public List<Message> oldest(int most) {
        return metastore.rows(this::message, "SELECT * FROM outbox ORDER BY number LIMIT ?", most);
    }

    /** Deletes messages that were sent, and forgets their receiver's failures. */
    public void delivered(String receiver, List<Message> messages) {
        metastore.update(session -> {
            messages.forEach(message -> session.execute("DELETE FROM outbox WHERE number = ?", message.number()));
            session.execute(
                    "UPDATE outbox_receiver SET failures = 0, retry_at = NULL, error = NULL WHERE name = ?", receiver);
        });
    }

    /** As {@link #delivered}, for messages that are given up. */
    public void drop(String receiver, List<Message> messages) {
        metastore.update(session -> {
            delivered(receiver, messages);
            countAsDropped(messages.size());
        });
    }

    public void failed(String receiver, Instant retryAt, String error) {
        metastore.execute(
                "UPDATE outbox_receiver SET failures = failures + 1, retry_at = ?, error = ? WHERE name = ?",
                utc(retryAt),
                error,
                receiver);
    }

    /** Counts a refusal of a message by its receiver, and returns how many there have been. */
    public int refused(Message message) {
        return metastore.transaction(session -> {
            session.execute("UPDATE outbox SET refusals = refusals + 1 WHERE number = ?", message.number());
            return metastore
                    .value(Integer.class, "SELECT refusals FROM outbox WHERE number = ?", message.number())
                    .orElse(0);
        });
    }

    /** Ends this process's {@link #claim}. */
    public void release(String receiver, ProcessId self) {
        metastore.update(session -> {
            session.execute(
                    "UPDATE outbox_receiver SET owner = NULL WHERE name = ? AND owner = ?", receiver, self.stored());
            session.execute(
                    "DELETE FROM outbox_receiver WHERE name = ? AND owner IS NULL"
                            + " AND NOT EXISTS (SELECT 1 FROM outbox WHERE receiver = ?)",
                    receiver,
                    receiver);
        });
    }

    /** Drops the messages that were stored before a time, and each channel's oldest beyond a number. Returns how many. */
    public int trim(Instant before, int mostOfEachChannel) {
        return metastore.transaction(session -> {
            int dropped = session.execute("DELETE FROM outbox WHERE created < ?", utc(before));
            String full = "SELECT channel FROM outbox GROUP BY channel HAVING COUNT(*) > ?";
            String newestToGo = "SELECT number FROM outbox WHERE channel = ? ORDER BY number DESC LIMIT 1 OFFSET ?";
            for (String channel : metastore.values(String.class, full, mostOfEachChannel)) {
                long last = metastore
                        .value(Long.class, newestToGo, channel, mostOfEachChannel)
                        .orElseThrow();
                dropped += session.execute("DELETE FROM outbox WHERE channel = ? AND number <= ?", channel, last);
            }
            if (dropped > 0) {
                countAsDropped(dropped);
                session.execute("DELETE FROM outbox_receiver WHERE owner IS NULL"
                        + " AND NOT EXISTS (SELECT 1 FROM outbox m WHERE m.receiver = outbox_receiver.name)");
            }
            return dropped;
        });
    }

    /** For each channel that has due messages. */
    public List<Backlog> backlog(Instant now) {
        return metastore.rows(
                row -> new Backlog(
                        row.getString(1), row.getInt(2), time(row, "since").orElseThrow()),
                "SELECT channel, COUNT(*), MIN(due) AS since FROM outbox WHERE due <= ? GROUP BY channel",
                utc(now));
    }

    /** How many messages were ever given up. */
    public long dropped() {
        return metastore
                .value(Long.class, "SELECT last_value FROM counter WHERE name = 'dropped-messages'")
                .orElseThrow();
    }

    private void countAsDropped(int count) {
        metastore.execute("UPDATE counter SET last_value = last_value + ? WHERE name = 'dropped-messages'", count);
    }

    private static Receiver receiver(ResultSet row) throws SQLException {
        return new Receiver(
                row.getString("name"),
                row.getString("channel"),
                row.getInt("failures"),
                time(row, "retry_at"),
                text(row, "error"));
    }

    private Message message(ResultSet row) throws SQLException {
        return new Message(
                row.getLong("number"),
                row.getString("receiver"),
                time(row, "created").orElseThrow(),
                time(row, "due").orElseThrow(),
                metastore.decrypt(row.getBytes("sealed")));
    }
}
