package dev.ladle.app.server;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.engine.Engine;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "server",
        description = {
            "Keep coordinators running, and serve Oozie's REST API and the console.",
            "The first start writes a token to $LADLE_HOME/admin-token."
        },
        footerHeading = "%nExample:%n",
        footer = "  ladle server --port 11000")
public final class ServerCommand extends Subcommand implements Runnable {

    @Option(names = "--port", paramLabel = "PORT", description = "Listen here; 0 takes any free port. Default: 11000.")
    private @Nullable Integer port;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Listen on this address. Default: 127.0.0.1, which only this machine reaches.")
    private @Nullable String host;

    @Override
    public void run() {
        Engine ladle = ladle();
        ListenAddress listener =
                ListenAddress.of(Optional.ofNullable(host), Optional.ofNullable(port), ladle.installation());
        try (LadleHttpServer server =
                LadleHttpServer.start(ladle, listener, invocation().err()::println)) {
            remark("The token of the user admin is in "
                    + server.services().tokens().adminFile());
            if (listener.exposesTokens()) {
                remark("warning: without TLS, tokens cross the network as plain text. Set " + ListenAddress.KEY_STORE
                        + ", or put a TLS proxy in front");
            }
            server.warmUp();
            print(
                    JsonNodeFactory.instance
                            .objectNode()
                            .put("address", server.address().toString()),
                    () -> println("Listening on " + server.address()));
            server.services().background().awaitClose();
        }
    }
}
