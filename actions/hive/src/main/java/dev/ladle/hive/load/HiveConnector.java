package dev.ladle.hive.load;

import dev.ladle.connector.CommandCheck;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.hive.session.HiveAddress;
import dev.ladle.hive.session.ReconnectingSession;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveGeneration;
import dev.ladle.sqoop.tools.Connector;
import dev.ladle.sqoop.tools.ToolInvocation;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Runs the Sqoop commands that name a Hive table. Hive is reached first, so that no row is read without it. */
public final class HiveConnector implements Connector {
    @Override
    public List<Flag> flags() {
        return Flag.constantsOf(HiveFlags.class);
    }

    @Override
    public List<Tool> tools() {
        return List.of(HiveFlags.CREATE_TOOL);
    }

    @Override
    public boolean handles(SqoopCommand command) {
        return HiveFlags.namesTable(command);
    }

    @Override
    public void check(CommandCheck check) {
        HiveFlags.check(check);
    }

    @Override
    public Optional<String> sharedDestination(SqoopCommand one, SqoopCommand other) {
        return Optional.of("the Hive table " + HiveFlags.table(one)).filter(any -> HiveFlags.sameTable(one, other));
    }

    @Override
    public ActionResult run(ToolInvocation call) throws IOException {
        try (ReconnectingSession session = new ReconnectingSession(address(call), call.workplace())) {
            HiveCatalog catalog = new HiveCatalog(session::lookUp);
            return switch (call.command().tool().name()) {
                case "import" -> importing(call, session, catalog).one();
                case "import-all-tables" -> importing(call, session, catalog).all();
                case "create-hive-table" -> importing(call, session, catalog).definitionOnly();
                case "export" -> new HiveExport(call, session, catalog).run();
                default -> throw new IllegalArgumentException(call.command().toString());
            };
        }
    }

    @Override
    public boolean outputIntact(ToolInvocation call) throws IOException {
        return call.command().runs(Tool.EXPORT)
                || call.transfers().outputGuard().allIntact();
    }

    private static HiveImport importing(ToolInvocation call, ReconnectingSession session, HiveCatalog catalog) {
        return new HiveImport(
                call,
                catalog,
                HiveGeneration.of(
                        session.current().serverVersion(), catalog.hasSetting(HiveGeneration.HIVE_4_SETTING)));
    }

    private static HiveAddress address(ToolInvocation call) {
        SqoopCommand command = call.command();
        HiveAddress found = HiveAddress.find(command.text(HiveFlags.HS2_URL), call.workplace());
        HiveAddress named =
                command.text(HiveFlags.HS2_USER).map(found::withUser).orElse(found);
        return command.text(HiveFlags.HS2_KEYTAB)
                .map(call.localFiles()::forReading)
                .map(named::withKeytab)
                .orElse(named);
    }
}
