package dev.ladle.app.server;

import dev.ladle.app.terminal.CliInvocation;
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
public final class ServerCommand implements Runnable {
    private final CliInvocation invocation;

    @Option(names = "--port", paramLabel = "PORT", description = "Listen here; 0 takes any free port. Default: 11000.")
    private @Nullable Integer port;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Listen on this address. Default: 127.0.0.1, which only this machine reaches.")
    private @Nullable String host;

    public ServerCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Engine ladle = invocation.ladle();
        ListenAddress listener =
                ListenAddress.of(Optional.ofNullable(host), Optional.ofNullable(port), ladle.installation());
        try (Server server = Server.start(ladle, listener, invocation.err()::println)) {
            invocation
                    .err()
                    .println("The token of the user admin is in "
                            + server.services().tokens().adminFile());
            if (listener.exposesTokens()) {
                invocation
                        .err()
                        .println("warning: without TLS, tokens cross the network as plain text. Set "
                                + ListenAddress.KEY_STORE + ", or put a TLS proxy in front");
            }
            server.warmUp();
            invocation.out().println("Listening on " + server.address());
            server.services().background().awaitClose();
        }
    }
}
