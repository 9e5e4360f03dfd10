package dev.ladle.app.http;

import dev.ladle.app.access.AuthenticatedCaller;
import io.javalin.http.Context;
import java.util.Optional;

/** Identifies the callers of a group of routes, and writes its error replies. */
public interface Authenticator {
    Optional<AuthenticatedCaller> caller(Context context);

    /** Writes the reply. Its status is already set; 401 means that there was no caller. */
    void refuse(Context context, HttpException refusal);
}
