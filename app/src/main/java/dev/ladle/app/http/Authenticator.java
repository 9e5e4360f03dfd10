package dev.ladle.app.http;

import dev.ladle.app.access.Caller;
import io.javalin.http.Context;
import java.util.Optional;

/** How a family of routes learns who calls, and how it says no. */
public interface Authenticator {
    Optional<Caller> caller(Context context);

    /** Writes the reply. Its status is already set; 401 means that there was no caller. */
    void refuse(Context context, HttpException refusal);
}
