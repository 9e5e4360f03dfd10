package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.ImportRequest;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.database.ColumnNameMatcher;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Table;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.format.DataFileFinder;
import dev.ladle.transfer.format.FileFormat;
import dev.ladle.transfer.format.FileFormatRegistry;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.source.SourceSnapshotSession;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Stops a transfer, before it changes anything, if one of its values depends on a time zone that is not known. */
final class UnknownTimeZoneGuard {
    /** Text spells these without a zone. Sqoop's other formats store them as milliseconds, which need one. */
    private static final Set<Kind> WALL_CLOCK = Set.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP);

    private final ToolInvocation call;
    private final Optional<String> ambiguity;

    UnknownTimeZoneGuard(ToolInvocation call) {
        this.call = call;
        this.ambiguity = call.zones().ambiguity();
    }

    void beforeImport(ImportRequest request) {
        if (ambiguity.isEmpty()) {
            return;
        }
        try (SourceSnapshotSession source = request.sqlSource().open()) {
            call.command().text(Flag.CHECK_COLUMN).ifPresent(name -> refuseZoned(List.of(source.column(name)), false));
            if (Flag.AS_TEXTFILE.belongsTo(call.command().tool())) {
                refuseZoned(
                        source.schema().columns(),
                        !call.format(TextDialect.defaults()).format().equals(FormatOptions.TEXT));
            }
        }
    }

    void beforeExport(ConnectionOptions connection, TargetTable target) throws IOException {
        if (ambiguity.isPresent() && call.command().runs(Tool.EXPORT)) {
            Optional<Location> files = call.command().text(Flag.EXPORT_DIR).map(call::locateInput);
            refuseZoned(columns(connection, target), files.isPresent() && hasMillisecondsOfNoRecordedZone(files.get()));
        }
    }

    private void refuseZoned(List<Column> columns, boolean asMilliseconds) {
        for (Column column : columns) {
            if (column.kind() == Kind.INSTANT || (asMilliseconds && WALL_CLOCK.contains(column.kind()))) {
                throw new LadleException("The values of the Oracle column " + column.name()
                        + " depend on the time zone of the files, which Sqoop chose by where it ran. "
                        + ambiguity.orElseThrow());
            }
        }
    }

    private boolean hasMillisecondsOfNoRecordedZone(Location input) throws IOException {
        TransferContext context = call.transferContext();
        FileFormatRegistry formats = new FileFormatRegistry(context.storage(), context.classLoader());
        for (InputFile file : DataFileFinder.find(context.storage(), input)) {
            FileFormat format = formats.of(file.location());
            // No real file has the largest possible offset, so getting this default back means that it records no zone.
            if (!format.name().equals(FormatOptions.TEXT)
                    && format.zone(context.storage(), file, ZoneOffset.MAX).equals(ZoneOffset.MAX)) {
                return true;
            }
        }
        return false;
    }

    private List<Column> columns(ConnectionOptions connection, TargetTable target) {
        try (Database database = Database.connect(connection, call.transferContext())) {
            Table table = target.findIn(database);
            ColumnNameMatcher names = new ColumnNameMatcher(
                    target.name(),
                    table.columns().stream().map(DeclaredColumn::name).toList());
            List<String> exported =
                    target.columns().isEmpty() || target.procedure().isPresent() ? names.names() : target.columns();
            return database.explained("Cannot export to " + target.name(), () -> {
                List<Column> columns = new ArrayList<>();
                for (String name : exported) {
                    DeclaredColumn declared = table.columns().get(names.indexOf(name));
                    columns.add(
                            database.dialect().columnType(declared, database).column());
                }
                return columns;
            });
        }
    }
}
