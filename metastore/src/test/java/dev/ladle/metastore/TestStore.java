package dev.ladle.metastore;

import dev.ladle.testing.MetastoreUnderTest;
import dev.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens metastores of the kind under test, and closes them after each test. */
public final class TestStore implements AfterEachCallback {
    private final Map<Path, MetastoreUnderTest> places = new HashMap<>();
    private final List<SingleThreadMetastore> opened = new ArrayList<>();

    /** Stores opened on one home share their database. */
    public synchronized SingleThreadMetastore open(Path home) {
        SingleThreadMetastore store = places.computeIfAbsent(home, key -> MetastoreUnderTest.create())
                .postgresql()
                .<SingleThreadMetastore>map(database -> on(database, home, SingleThreadMetastore.DEFAULT_PATIENCE))
                .orElseGet(() -> new H2Metastore(home, Map.of()));
        opened.add(store);
        return store;
    }

    static PostgresMetastore on(TestDatabase database, Path home, Duration patience) {
        return new PostgresMetastore(
                new PostgresMetastore.Login(
                        database.url(), Optional.of(database.user()), Optional.of(database.password())),
                home,
                Map.of(),
                patience);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        opened.forEach(SingleThreadMetastore::close);
        places.values().forEach(MetastoreUnderTest::close);
    }
}
