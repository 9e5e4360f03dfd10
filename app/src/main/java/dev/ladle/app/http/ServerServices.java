package dev.ladle.app.http;

import dev.ladle.app.access.TokenService;
import dev.ladle.engine.Engine;
import dev.ladle.engine.run.BackgroundRunner;
import dev.ladle.metastore.access.AuditStore;

/** What the parts of a server work with. Live row counts are in {@code background}; change runs through {@code control}. */
public record ServerServices(
        Engine ladle, BackgroundRunner background, RunControl control, TokenService tokens, AuditStore audit) {}
