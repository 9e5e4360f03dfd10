package dev.ladle.transfer.database.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.database.mysql.binlog.EventSpool.Entry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Copies what committed transactions did to the watched tables into a spool, in the order of the commits. Rows are not decoded.
 * A transaction's events wait in a spool of their own, since the log also holds some that are rolled back afterwards.
 */
final class TransactionScanner implements Closeable {
    private static final int THREAD_SPECIFIC = 0x04;
    private static final int IGNORABLE = 0x80;
    private static final int GTID_FLAGS_AT = 12;
    private static final int STANDALONE = 0x01;

    /** The id in an event that has no rows, and only ends a statement. */
    private static final long NO_TABLE = 0xFFFFFF;

    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final WatchedTables tables;
    private final BinlogOffset oldest;
    private final BinlogOffset newest;
    private final EventSpool committed;
    private final Map<String, EventSpool> prepared = new HashMap<>();
    private final Map<Long, Optional<WatchedTable>> mapped = new HashMap<>();
    private final Map<String, Long> savepoints = new HashMap<>();
    private EventSpool open = new EventSpool();
    private boolean inTransaction;
    private boolean wroteByStatement;
    private String xid = "";
    private boolean missesPreparation;
    private BinlogOffset offset;
    private long timestamp;

    /** Only transactions that commit after {@code oldest} and up to {@code newest} are copied. */
    TransactionScanner(WatchedTables tables, BinlogOffset oldest, BinlogOffset newest, EventSpool committed) {

        this.tables = tables;
        this.oldest = oldest;
        this.newest = newest;
        this.committed = committed;
        offset = oldest;
    }

    /**
     * Returns false if it meets the commit of an XA transaction that was prepared before the stream's start.
     *
     * @param lastAttempt whether such a commit is to reload all tables instead
     */
    boolean scan(BinlogStream stream, boolean lastAttempt) throws IOException, SQLException {
        for (EventReader event = stream.next(); event != null; event = stream.next()) {
            offset = stream.offset();
            timestamp = event.timestamp() == 0 ? timestamp : event.timestamp();
            try {
                accept(event);
            } catch (IndexOutOfBoundsException | IllegalArgumentException | BufferUnderflowException e) {
                throw new IOException("the event before " + offset + " is malformed", e);
            }
            if (missesPreparation && !lastAttempt) {
                return false;
            }
        }
        if (inTransaction) {
            throw new IOException("a transaction goes on beyond " + offset);
        }
        return true;
    }

    private void accept(EventReader event) throws IOException {
        switch (event.kind()) {
            case MARIADB_GTID -> {
                ByteBuffer body = event.body();
                begin((body.get(body.position() + GTID_FLAGS_AT) & STANDALONE) == 0);
            }
            case QUERY -> acceptQuery(LoggedStatement.of(event), event.hasFlag(THREAD_SPECIFIC));
            case LOAD_QUERY -> reloadAllForStatement();
            case TABLE_MAP -> acceptTableMap(event);
            case WRITE_ROWS, UPDATE_ROWS, DELETE_ROWS -> acceptRows(event);
            case COMMIT -> commit(open);
            case XA_PREPARE -> prepare(event.body().get() != 0);
            case INCIDENT -> reloadAll("the server has failed to log some changes");
            // A transaction never spans files, so one that is open here was cut off by a crash.
            case ROTATE -> begin(false);
            case UNKNOWN -> {
                if (!event.hasFlag(IGNORABLE)) {
                    throw new IOException("the event before " + offset + " has the unknown type " + event.code());
                }
            }
            case FORMAT_DESCRIPTION, TRANSACTION_PAYLOAD, IGNORED -> {}
        }
    }

    private void acceptTableMap(EventReader event) throws IOException {
        ByteBuffer body = event.body();
        EventBytes.skip(body, 8);
        String schema = EventBytes.text(body, EventBytes.unsigned(body, 1));
        EventBytes.skip(body, 1);
        String name = EventBytes.text(body, EventBytes.unsigned(body, 1));
        EventBytes.skip(body, 1);
        Optional<WatchedTable> table = tables.find(schema, name);
        mapped.put(event.tableId(), table);
        if (table.isPresent() && table.get().needsRows()) {
            open.add(Entry.TABLE_MAP, table.get().number(), 0, body);
        }
    }

    private void acceptRows(EventReader event) throws IOException {
        Optional<WatchedTable> table = mapped.get(event.tableId());
        if (table == null && event.tableId() != NO_TABLE) {
            throw new IOException("the rows before " + offset + " belong to no table");
        }
        if (table != null && table.isPresent()) {
            open.add(Entry.ROWS, table.get().number(), event.code(), table.get().needsRows() ? event.body() : NOTHING);
        }
    }

    /** The server writes the statements that control a transaction itself, always in the same spelling. */
    private void acceptQuery(LoggedStatement statement, boolean usesTemporaryTable) throws IOException {
        String text = statement.text();
        if (text.equals("BEGIN") || text.startsWith("XA START ")) {
            begin(true);
        } else if (text.equals("COMMIT")) {
            commit(open);
        } else if (text.equals("ROLLBACK")) {
            rollBackTo(0);
            commit(open);
        } else if (text.startsWith("SAVEPOINT ")) {
            savepoints.put(savepoint(text, "SAVEPOINT "), open.length());
        } else if (text.startsWith("ROLLBACK TO ")) {
            rollBackTo(savepoints.getOrDefault(savepoint(text, "ROLLBACK TO "), -1L));
        } else if (text.startsWith("XA ")) {
            acceptXa(text.split(" ", -1));
        } else {
            acceptStatement(statement, usesTemporaryTable);
        }
    }

    private static String savepoint(String statement, String verb) {
        return statement.substring(verb.length()).replaceAll("[`\"]", "").toLowerCase(Locale.ROOT);
    }

    /** A statement is logged with its rollback because a table without transactions keeps what it has written. */
    private void rollBackTo(long length) throws IOException {
        if (length < 0) {
            reloadAll("a transaction was rolled back to an unknown savepoint");
            return;
        }
        open.truncate(length);
        if (wroteByStatement) {
            reloadAllForStatement();
        }
    }

    private void acceptXa(String[] words) throws IOException {
        xid = words[2];
        if (words[1].equals("END")) {
            return;
        }
        try (EventSpool transaction = prepared.remove(xid)) {
            if (words[1].equals("COMMIT") && transaction != null) {
                commit(transaction);
            } else if (words[1].equals("COMMIT") && !inTransaction && isWanted()) {
                missesPreparation = true;
                reloadAll("an XA transaction was committed long after it was prepared");
            } else if (words[1].equals("COMMIT")) {
                commit(open);
            }
        }
        begin(false);
    }

    private void prepare(boolean onePhase) throws IOException {
        if (onePhase) {
            commit(open);
            return;
        }
        EventSpool replaced = prepared.put(xid, open);
        if (replaced != null) {
            replaced.close();
        }
        open = new EventSpool();
        begin(false);
    }

    private void acceptStatement(LoggedStatement statement, boolean usesTemporaryTable) throws IOException {
        LoggedStatement.Effect effect = statement.effect();
        if (effect == LoggedStatement.Effect.WRITE
                || (effect == LoggedStatement.Effect.REDEFINE && statement.createsFromQuery())) {
            reloadAllForStatement();
        }
        switch (effect) {
            case TRUNCATE -> {
                for (WatchedTable table : tables.matching(statement.targets())) {
                    // A temporary table may have the name of another, and the name may be in an unknown encoding.
                    if (usesTemporaryTable || !tables.names(statement.targets().get(0), table)) {
                        reload(table, "it may have been truncated");
                    } else {
                        open.add(Entry.TRUNCATE, table.number(), 0, NOTHING);
                    }
                }
            }
            case REDEFINE -> redefine(tables.matching(statement.targets()));
            case DROP_SCHEMA -> redefine(tables.inSchema(statement.droppedSchema()));
            case NONE, WRITE -> {}
        }
        if (effect != LoggedStatement.Effect.WRITE) {
            tables.matching(statement.names()).forEach(table -> table.namedAt(offset));
        }
        if (!inTransaction) {
            commit(open);
        }
    }

    private void redefine(List<WatchedTable> changed) throws IOException {
        for (WatchedTable table : changed) {
            table.redefineAt(offset);
            for (Map.Entry<WatchedTable, String> affected :
                    table.reloadsWhenRedefined().entrySet()) {
                reload(affected.getKey(), affected.getValue());
            }
        }
    }

    private void reloadAllForStatement() throws IOException {
        wroteByStatement = true;
        reloadAll("a session has logged a change as a statement, and not as rows");
    }

    private void reloadAll(String reason) throws IOException {
        for (WatchedTable table : tables.all()) {
            reload(table, reason);
        }
        if (!inTransaction) {
            commit(open);
        }
    }

    private void reload(WatchedTable table, String reason) throws IOException {
        open.add(Entry.RELOAD, table.number(), 0, ByteBuffer.wrap(reason.getBytes(UTF_8)));
    }

    private void begin(boolean transaction) throws IOException {
        open.truncate(0);
        mapped.clear();
        savepoints.clear();
        wroteByStatement = false;
        inTransaction = transaction;
    }

    private boolean isWanted() {
        return offset.isAfter(oldest) && !offset.isAfter(newest);
    }

    private void commit(EventSpool transaction) throws IOException {
        if (transaction.length() > 0 && isWanted()) {
            byte[] file = offset.file().getBytes(UTF_8);
            ByteBuffer header =
                    ByteBuffer.allocate(2 * Long.BYTES + file.length).order(ByteOrder.LITTLE_ENDIAN);
            committed.add(
                    Entry.TRANSACTION,
                    0,
                    0,
                    header.putLong(offset.position())
                            .putLong(timestamp)
                            .put(file)
                            .flip());
            committed.takeAll(transaction);
        }
        begin(false);
    }

    @Override
    public void close() throws IOException {
        open.close();
        for (EventSpool transaction : prepared.values()) {
            transaction.close();
        }
    }
}
