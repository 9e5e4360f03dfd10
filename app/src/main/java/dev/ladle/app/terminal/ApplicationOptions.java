package dev.ladle.app.terminal;

import dev.ladle.engine.application.Request;
import dev.ladle.engine.error.LadleException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that name an application and its properties. */
public final class ApplicationOptions {
    @Parameters(index = "0", paramLabel = "APP", description = "A directory, an XML file or a job.properties.")
    private String application = "";

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "Set a property, over the file's.")
    private Map<String, String> properties = new LinkedHashMap<>();

    @Option(
            names = {"--config", "-config"},
            paramLabel = "FILE",
            description = "Read the properties from FILE, not from APP's job.properties.")
    private @Nullable Path config;

    @Option(
            names = "--local-root",
            paramLabel = "DIR",
            description =
                    "Make it a sandbox run: keep all files, saved jobs and cursors below DIR, and use no cluster.")
    private @Nullable Path localRoot;

    @Option(names = "--live", description = "Let a sandbox run write to databases, send e-mail and use ssh.")
    private boolean live;

    public Request request() {
        if (live && localRoot == null) {
            throw new LadleException(
                    "--live belongs to a sandbox run. Add --local-root DIR, or leave both out for a real run");
        }
        return new Request(application, Optional.ofNullable(config), properties, Optional.ofNullable(localRoot), live);
    }
}
