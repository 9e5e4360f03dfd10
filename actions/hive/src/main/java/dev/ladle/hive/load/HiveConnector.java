package dev.ladle.hive.load;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.hive.session.HiveAddress;
import dev.ladle.hive.session.ReconnectingSession;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveGeneration;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.SqoopCommand;
import dev.ladle.sqoop.arguments.Tool;
import dev.ladle.sqoop.tools.Connector;
import dev.ladle.sqoop.tools.Store;
import dev.ladle.sqoop.tools.ToolInvocation;
import java.io.IOException;

/** Runs the Sqoop commands that name a Hive table. Hive is reached first, so that no row is read without it. */
public final class HiveConnector implements Connector {
    @Override
    public Store store() {
        return Store.HIVE;
    }

    @Override
    public ActionResult run(ToolInvocation call) throws IOException {
        try (ReconnectingSession session = new ReconnectingSession(address(call), call.workplace())) {
            HiveCatalog catalog = new HiveCatalog(session::lookUp);
            return switch (call.command().tool()) {
                case IMPORT -> importing(call, session, catalog).one();
                case IMPORT_ALL_TABLES -> importing(call, session, catalog).all();
                case CREATE_HIVE_TABLE -> importing(call, session, catalog).definitionOnly();
                case EXPORT -> new HiveExport(call, session, catalog).run();
                default -> throw new IllegalArgumentException(call.command().toString());
            };
        }
    }

    @Override
    public boolean outputIntact(ToolInvocation call) {
        return call.command().tool() == Tool.EXPORT || call.transfers().importsIntact();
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
        HiveAddress found = HiveAddress.find(command.text(Flag.HS2_URL), call.workplace());
        HiveAddress named = command.text(Flag.HS2_USER).map(found::withUser).orElse(found);
        return command.text(Flag.HS2_KEYTAB)
                .map(call.localFiles()::forReading)
                .map(named::withKeytab)
                .orElse(named);
    }
}
