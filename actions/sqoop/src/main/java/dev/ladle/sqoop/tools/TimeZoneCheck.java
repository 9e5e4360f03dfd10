package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.database.ColumnNames;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Table;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.format.FileFormat;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.FormatRegistry;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.InputFiles;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.source.SourceOptions;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Stops a transfer, before it changes anything, if one of its values depends on a time zone that is not known. */
public final class TimeZoneCheck {
    /** Text spells these without a zone. Sqoop's other formats store them as milliseconds, which need one. */
    private static final Set<Kind> WALL_CLOCK = Set.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP);

    private final ToolInvocation call;
    private final Optional<String> ambiguity;

    public TimeZoneCheck(ToolInvocation call) {
        this.call = call;
        this.ambiguity = call.zones().ambiguity();
    }

    /** The format is absent for a destination that has no files. */
    public void beforeImport(ConnectionOptions connection, SourceOptions options, Optional<FormatOptions> format) {
        if (ambiguity.isEmpty()) {
            return;
        }
        try (SourceSession source =
                SourceSession.open(connection, options, call.transfers().context())) {
            call.command().text(Flag.CHECK_COLUMN).ifPresent(name -> refuseZoned(List.of(source.column(name)), false));
            format.ifPresent(files ->
                    refuseZoned(source.schema().columns(), !files.format().equals(FormatOptions.TEXT)));
        }
    }

    void beforeExport(ConnectionOptions connection, TargetTable target, Location input) throws IOException {
        if (ambiguity.isPresent()) {
            refuseZoned(columns(connection, target), hasMillisecondsOfNoRecordedZone(input));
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
        TransferContext context = call.transfers().context();
        FormatRegistry formats = new FormatRegistry(context.storage(), context.classLoader());
        for (InputFile file : InputFiles.find(context.storage(), input)) {
            FileFormat format = formats.of(file.location());
            // No file records the farthest possible offset, so that answer means that it records none.
            if (!format.name().equals(FormatOptions.TEXT)
                    && format.zone(context.storage(), file, ZoneOffset.MAX).equals(ZoneOffset.MAX)) {
                return true;
            }
        }
        return false;
    }

    private List<Column> columns(ConnectionOptions connection, TargetTable target) {
        try (Database database = Database.connect(connection, call.transfers().context())) {
            Table table =
                    target.table().isPresent() ? database.table(target.name()) : database.procedure(target.name());
            ColumnNames names = new ColumnNames(
                    target.name(),
                    table.columns().stream().map(DeclaredColumn::name).toList());
            List<String> exported =
                    target.columns().isEmpty() || target.procedure().isPresent() ? names.names() : target.columns();
            List<Column> columns = new ArrayList<>();
            try {
                for (String name : exported) {
                    columns.add(database.dialect()
                            .columnType(table.columns().get(names.indexOf(name)), database)
                            .column());
                }
            } catch (SQLException e) {
                throw database.failure("Cannot export to " + target.name(), e);
            }
            return columns;
        }
    }
}
