package dev.ladle.sqoop.connections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.sqoop.saved.Sqoop2IdAndHistory.Stamp;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDriver;
import dev.ladle.testing.vendors.Vendor;
import dev.ladle.testing.vendors.VendorDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The checks that keep a copy from losing rows, repeating them or waiting for ever, and that let a correct one pass. */
class CopyGuardsTest extends CopyFixture {
    private static final String KEYLESS = "CREATE TABLE birds (id INT, name VARCHAR(20))";
    private static final String IMPORT_DOUBTFUL = "job --exec pull -- -D ladle.cursor.doubtful-rows=import";

    @OnDatabases
    void lostRowsAreNoticedAfterAPurge(TestDatabase.Kind kind) {
        TestDatabase from = source(1, 5);
        TestDatabase to = connect("to", kind);
        shell.sqoop("job --create pull --", COPY + INCREMENTAL);
        shell.sqoop("job --exec pull");
        from.execute(insert(6, 7));
        shell.sqoop("job --exec pull");
        shell.jobs().purge(Instant.now().plusSeconds(60));

        to.execute("DELETE FROM birds WHERE id > 5");
        assertThatThrownBy(() -> shell.sqoop("job --exec pull")).hasMessageContaining("no longer has the rows");
    }

    @OnDatabases
    void aLateRowReachesATableWithoutAKeyAfterAPurgeAndAfterDoubtfulRows(TestDatabase.Kind kind) {
        TestDatabase from = source(1, 5).execute(insert(10, 12));
        TestDatabase to = connect("to", kind).execute(KEYLESS);
        shell.sqoop("job --create pull --", COPY + INCREMENTAL);
        shell.sqoop(IMPORT_DOUBTFUL);
        from.execute(insert(7, 7));
        shell.sqoop("job --exec pull");
        shell.jobs().purge(Instant.now().plusSeconds(60));
        from.execute(insert(8, 8));
        shell.sqoop("job --exec pull");

        assertThat(rows(to)).isEqualTo(rows(from));
    }

    @OnDatabases
    void rowsThatATableHadBeforeTheFirstRunAreNotAddedAgain(TestDatabase.Kind kind) {
        TestDatabase from = source(1, 12).execute(insert(14, 15));
        TestDatabase to = connect("to", kind).execute(KEYLESS, insert(1, 10));
        shell.sqoop("job --create pull --", COPY + INCREMENTAL + " --last-value 10");
        shell.sqoop("job --exec pull");
        from.execute(insert(13, 13));
        shell.sqoop("job --exec pull");

        assertThatThrownBy(() -> shell.sqoop("job --exec pull -- --last-value 0"))
                .hasMessageContaining("may add again");
        assertThat(rows(to)).isEqualTo(rows(from));
    }

    @OnDatabases
    void aTableWithoutCheckValuesGetsAdviceThatHelps(TestDatabase.Kind kind) {
        source(1, 4);
        TestDatabase to = connect("to", kind).execute(KEYLESS.replace("INT", "VARCHAR(9)"), insert(1, 2));
        shell.sqoop("job --create pull --", COPY + INCREMENTAL + " --last-value 2");

        assertThatThrownBy(() -> shell.sqoop("job --exec pull"))
                .hasMessageContaining("doubtful-rows=import")
                .hasMessageNotContaining("highest check value");
        shell.sqoop(IMPORT_DOUBTFUL);
        shell.sqoop("job --exec pull");
        assertThat(rows(to)).hasSize(4).doesNotHaveDuplicates();
    }

    /** The third session of the target loads it. By then the source has been read for its splits. */
    @Test
    @Tag("servers")
    void aWriterGivesUpBehindDdlThatWaitsForItsReaders() {
        TestDatabase both = connect("from", TestDatabase.Kind.POSTGRESQL).execute(BIRDS, insert(1, 2));
        save("to", both, Optional.of(StagedDriver.class.getName()), OptionalInt.empty());
        AtomicInteger sessions = new AtomicInteger();
        CompletableFuture<Void> altered = new CompletableFuture<>();
        StagedDriver.beforeConnecting = () -> {
            if (sessions.incrementAndGet() == 3) {
                // Its own limit ends the deadlock if the writer has none.
                altered.completeAsync(
                        () -> {
                            both.execute("SET lock_timeout = '5s'", "ALTER TABLE birds ADD seen int");
                            return null;
                        },
                        task -> new Thread(task).start());
                while (!altered.isDone()
                        && both.query("SELECT 1 FROM pg_locks WHERE relation = 'birds'::regclass AND NOT granted")
                                .isEmpty()) {
                    Thread.onSpinWait();
                }
            }
        };

        assertThatThrownBy(() -> copyQuery("BIRDS --replace-rows")).hasMessageContaining("lock timeout");
        altered.join();
        assertThat(rows(both)).hasSize(2);
    }

    @Test
    @Tag("servers")
    void theSearchForARefusedRowKeepsTheLimitOnLockWaits() {
        TestDatabase both = connect("from", TestDatabase.Kind.POSTGRESQL)
                .execute(
                        BIRDS,
                        insert(1, 3),
                        "CREATE TABLE kept (id int CONSTRAINT small CHECK (id < 3), name text,"
                                + " waits text DEFAULT current_setting('lock_timeout') CONSTRAINT limited CHECK (waits <> '0'))");
        save("to", both, Optional.empty(), OptionalInt.empty());

        assertThatThrownBy(() -> copyQuery("kept"))
                .hasMessageContaining("small")
                .hasMessageNotContaining("limited");
        copyQuery("CREATED --create-target-table");
        assertThat(both.query("SELECT COUNT(*) FROM created")).containsExactly("3");
    }

    @Test
    @Tag("servers")
    void twoMySqlServersThatDescribeThemselvesAlikeAreNotTakenForOne() {
        TestDatabase to = connect("plain", TestDatabase.Kind.MYSQL).execute(BIRDS);
        TestDatabase from = connect("other", TestDatabase.Kind.MARIADB);
        save("from", from, Optional.of(StagedDriver.class.getName()), OptionalInt.empty());
        save("to", to, Optional.of(StagedDriver.class.getName()), OptionalInt.empty());
        from.execute("CREATE DATABASE " + to.name());
        try {
            from.execute("USE " + to.name(), BIRDS, insert(1, 2));
            shell.sqoop(COPY.replace("birds", to.name() + ".birds"));
        } finally {
            from.execute("DROP DATABASE " + to.name());
        }

        assertThat(rows(to)).hasSize(2);
    }

    /** This checks the SQL's form against the vendor's grammar, not the real server. */
    @ParameterizedTest
    @EnumSource(Vendor.class)
    void aVendorsTableIsKnownUnderAnotherAddress(Vendor vendor) {
        try (VendorDatabase one = VendorDatabase.create(vendor);
                VendorDatabase other = VendorDatabase.create(vendor)) {
            one.execute(BIRDS, insert(1, 3));
            other.execute(BIRDS);
            Map.of("from", one.url(), "to", one.aliasUrl(), "other", other.url())
                    .forEach((name, url) -> change(store -> store.create(
                            Optional.of(name),
                            new ConnectionProfile(
                                    url,
                                    Optional.of(VendorDatabase.DRIVER),
                                    Optional.empty(),
                                    Optional.empty(),
                                    Map.of(),
                                    OptionalInt.empty()),
                            new Stamp("etl", Instant.EPOCH))));

            assertThatThrownBy(() -> shell.sqoop(COPY + " --replace-rows --where id<3 -m 1"))
                    .hasMessageContaining("is both the source and the target");
            shell.sqoop(COPY.replace(" to ", " other ") + " --replace-rows -m 1");
            assertThat(other.rows("SELECT id FROM birds")).hasSize(3);
            assertThat(one.refusals()).isEmpty();
        }
    }

    @AfterEach
    void resetDriver() {
        StagedDriver.beforeConnecting = () -> {};
    }

    private void copyQuery(String target) {
        shell.sqoop(
                "import --connection from --target-connection to --split-by id --target-table " + target,
                List.of("--query", "SELECT id, name FROM birds WHERE $CONDITIONS"));
    }

    /** Opens real connections, on which a lock is awaited for one second and all MySQL servers describe themselves alike. */
    public static final class StagedDriver extends TestDriver {
        static volatile Runnable beforeConnecting = () -> {};

        @Override
        public Connection connect(String url, Properties properties) throws SQLException {
            beforeConnecting.run();
            Connection real = connectDirectly(url, properties);
            return (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                        if (method.getName().equals("prepareStatement")) {
                            arguments[0] = ((String) arguments[0])
                                    .replace("'30s'", "'1s'")
                                    .replace("@@hostname, @@port, @@server_id, @@datadir", "'alike'");
                        }
                        try {
                            return method.invoke(real, arguments);
                        } catch (InvocationTargetException e) {
                            throw e.getCause();
                        }
                    });
        }
    }
}
