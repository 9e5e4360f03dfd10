package dev.ladle.app.console;

import io.javalin.http.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The files that every page uses. They reveal nothing of the installation, so they need no login. */
public enum StaticAsset {
    STYLE("console.css", "text/css; charset=utf-8"),
    SCRIPT("console.js", "text/javascript; charset=utf-8"),
    ICON("icon.svg", "image/svg+xml");

    private final String file;
    private final String type;
    private final String content;

    StaticAsset(String file, String type) {
        this.file = file;
        this.type = type;
        try (InputStream resource = Objects.requireNonNull(StaticAsset.class.getResourceAsStream(file), file)) {
            this.content = new String(resource.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String path() {
        return "/assets/" + file;
    }

    /** The link holds a hash of the content, so that browsers can cache the file until an upgrade changes it. */
    public String href() {
        return PageLink.of(path())
                .with("v", Integer.toHexString(content.hashCode()))
                .href();
    }

    void serve(Context context) {
        context.header("Cache-Control", "max-age=31536000, immutable")
                .contentType(type)
                .result(content.getBytes(StandardCharsets.UTF_8));
    }
}
