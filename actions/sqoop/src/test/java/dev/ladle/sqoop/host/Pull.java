package dev.ladle.sqoop.host;

import dev.ladle.metastore.Metastore;
import dev.ladle.transfer.commit.Author;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.directory.CursorOwner;
import dev.ladle.transfer.directory.DirectoryTarget;
import dev.ladle.transfer.directory.ImportPlan;
import dev.ladle.transfer.directory.ImportResult;
import dev.ladle.transfer.directory.IncrementalOptions;
import dev.ladle.transfer.directory.Preparation;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.source.SourceOptions;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.verify.Verification;
import dev.ladle.transfer.work.Workers;
import java.io.IOException;
import java.sql.Driver;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** Builds an import for a {@link Rig}, and runs it. Each method changes this one. */
final class Pull {
    static final String JOB = "job/pull";

    private final Rig rig;
    private Optional<String> query = Optional.empty();
    private List<String> columns = List.of();
    private Optional<String> where = Optional.empty();
    private Optional<String> splitBy = Optional.empty();
    private Optional<String> boundaryQuery = Optional.empty();
    private Map<String, String> javaTypes = Map.of();
    private int mappers = 1;
    private String url;
    private Location directory;
    private DirectoryTarget.Mode mode = DirectoryTarget.Mode.CREATE;
    private String basename = DirectoryTarget.DEFAULT_BASENAME;
    private Optional<IncrementalOptions.Mode> incremental = Optional.empty();
    private String check = "";
    private Optional<String> lastValue = Optional.empty();
    private CursorOwner tracking = new CursorOwner.Saved(JOB, false);
    private FormatOptions format = FormatOptions.defaults(ZoneOffset.UTC);
    private Optional<String> driver = Optional.empty();
    private Optional<String> user = Optional.empty();
    private Preparation prepare = () -> {};
    private UnaryOperator<Workers> workers = UnaryOperator.identity();

    Pull(Rig rig) {
        this.rig = rig;
        directory = rig.out;
        url = rig.database.url();
    }

    Pull url(String other) {
        url = other;
        return this;
    }

    Pull query(String sql) {
        query = Optional.of(sql);
        return this;
    }

    Pull columns(String... names) {
        columns = List.of(names);
        return this;
    }

    Pull where(String condition) {
        where = Optional.of(condition);
        return this;
    }

    Pull mappers(int count) {
        mappers = count;
        return this;
    }

    Pull splitBy(String column, int count) {
        splitBy = Optional.of(column);
        return mappers(count);
    }

    /** Validates an import that a boundary query limits. */
    Pull validateWithin(String bounds) {
        boundaryQuery = Optional.of(bounds);
        return this;
    }

    Pull map(String column, String javaType) {
        javaTypes = Map.of(column, javaType);
        return this;
    }

    Pull into(Location target) {
        directory = target;
        return this;
    }

    Pull mode(DirectoryTarget.Mode chosen) {
        mode = chosen;
        return this;
    }

    Pull basename(String name) {
        basename = name;
        return this;
    }

    Pull format(FormatOptions options) {
        format = options;
        return this;
    }

    Pull append(String column) {
        incremental = Optional.of(IncrementalOptions.Mode.APPEND);
        check = column;
        return this;
    }

    Pull lastModified(String column, DirectoryTarget.Mode chosen) {
        incremental = Optional.of(IncrementalOptions.Mode.LAST_MODIFIED);
        check = column;
        return mode(chosen);
    }

    Pull from(String value) {
        lastValue = Optional.of(value);
        return this;
    }

    Pull overriding(String value) {
        tracking = new CursorOwner.Saved(JOB, true);
        return from(value);
    }

    Pull inline() {
        tracking = new CursorOwner.Inline();
        return this;
    }

    Pull bare() {
        tracking = new CursorOwner.Bare();
        return this;
    }

    Pull driver(Class<? extends Driver> type) {
        driver = Optional.of(type.getName());
        return this;
    }

    /** Logs in as another user with the same password. */
    Pull user(String name) {
        user = Optional.of(name);
        return this;
    }

    Pull prepare(Preparation step) {
        prepare = step;
        return this;
    }

    Pull workers(UnaryOperator<Workers> wrap) {
        workers = wrap;
        return this;
    }

    ImportPlan plan() {
        ConnectionOptions connection = new ConnectionOptions(
                url,
                user.or(() -> Optional.of(rig.database.user())),
                Optional.of(rig.database.password()),
                driver,
                Map.of(),
                Optional.empty(),
                OptionalInt.empty(),
                false);
        SourceOptions source = new SourceOptions(
                query.isPresent() ? Optional.empty() : Optional.of("t"),
                query,
                columns,
                where,
                splitBy,
                boundaryQuery,
                mappers,
                OptionalLong.empty(),
                javaTypes);
        return new ImportPlan(
                connection,
                source,
                format,
                new DirectoryTarget(
                        directory, mode, mode == DirectoryTarget.Mode.MERGE ? List.of("id") : List.of(), basename),
                incremental.map(how -> new IncrementalOptions(how, check, lastValue, tracking)),
                boundaryQuery.isPresent());
    }

    ImportResult run() throws IOException {
        return run(Author.command());
    }

    ImportResult run(Author author) throws IOException {
        return run(author, rig.storage, rig.metastore);
    }

    ImportResult run(Author author, Storage storage, Metastore metastore) throws IOException {
        return rig.importer(author, storage, metastore, workers).run(plan(), prepare);
    }

    boolean outputIntact(Author author) throws IOException {
        return rig.importer(author, rig.storage, rig.metastore, workers).outputIntact(plan());
    }

    long repair() throws IOException {
        return rig.importer(Author.command(), rig.storage, rig.metastore, workers)
                .repair(plan());
    }

    Verification verify() throws IOException {
        return rig.importer(Author.command(), rig.storage, rig.metastore, workers)
                .verify(plan(), 3);
    }
}
