package dev.ladle.app.server;

import dev.ladle.app.http.HttpServerDependencies;
import dev.ladle.app.http.RouteRegistry.Route;
import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** An engine and its server in the test's own process, on a free loopback port. */
public final class TestServer implements AutoCloseable {
    private final Engine ladle;
    private final LadleHttpServer server;

    public TestServer(Path home) {
        this(Engine.of(Ladle.open(home, Map.of("PATH", System.getenv("PATH")), Clock.systemUTC(), List.of())));
    }

    public TestServer(Engine ladle) {
        this.ladle = ladle;
        this.server = LadleHttpServer.start(ladle, ListenAddress.loopback(0), line -> {});
    }

    public Engine ladle() {
        return ladle;
    }

    public HttpServerDependencies services() {
        return server.services();
    }

    public List<Route> routes() {
        return server.routes();
    }

    public URI address() {
        return server.address();
    }

    public String adminToken() {
        return services().tokens().admin().orElseThrow();
    }

    @Override
    public void close() {
        server.close();
        ladle.close();
    }
}
