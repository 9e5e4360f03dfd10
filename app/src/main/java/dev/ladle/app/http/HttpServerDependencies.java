package dev.ladle.app.http;

import dev.ladle.app.access.ApiTokenService;
import dev.ladle.engine.Engine;
import dev.ladle.engine.run.AsyncRunController;
import dev.ladle.metastore.access.AuditStore;

/** What the parts of a server work with. Live row counts are in {@code background}; change runs through {@code control}. */
public record HttpServerDependencies(
        Engine ladle,
        AsyncRunController background,
        RunControlService control,
        ApiTokenService tokens,
        AuditStore audit) {}
