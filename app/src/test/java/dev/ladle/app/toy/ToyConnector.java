package dev.ladle.app.toy;

import dev.ladle.connector.CommandCheck;
import dev.ladle.connector.CommandContext;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.TableImporter;
import dev.ladle.connector.Tool;
import dev.ladle.connector.TransferConnector;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.storage.Location;
import java.util.List;

/** The smallest connector. It goes into a jar of its own, and uses nothing but the contracts. */
public final class ToyConnector implements TransferConnector {
    private static final FlagGroup TOY = FlagGroup.of("Toy", Tool.IMPORT, Tool.IMPORT_ALL_TABLES);
    private static final Flag DIRECTORY = TOY.flag("toy-dir", FlagValueType.PATH, "Where the batches go");
    private static final Flag TOKEN = TOY.flag("toy-token", FlagValueType.SECRET, "Must start with 'open-'");

    @Override
    public List<Flag> flags() {
        return List.of(DIRECTORY, TOKEN);
    }

    @Override
    public boolean handles(SqoopCommand command) {
        return command.has(DIRECTORY);
    }

    @Override
    public void check(CommandCheck check) {
        check.exclude(DIRECTORY, Flag.TARGET_DIR, Flag.WAREHOUSE_DIR);
        check.need(DIRECTORY, TOKEN);
    }

    @Override
    public TableImporter importer(CommandContext context) {
        String token = context.command().required(TOKEN);
        if (!token.startsWith("open-")) {
            // As careless as a client library may be.
            throw new LadleException("The toy refuses the token " + token);
        }
        Location root = context.canonical(context.locate(context.command().required(DIRECTORY)));
        context.requireReachable(root);
        return request -> request.writeTo(new ToyDestination(
                request.environment().storage(),
                root.child(request.source().rows().table().orElse("query"))));
    }
}
