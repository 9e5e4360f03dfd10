package dev.ladle.app.http;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.Set;

/** Keeps other sites from making a browser change anything with the login that it holds. */
final class CsrfGuard {
    private static final Set<HandlerType> SAFE = Set.of(HandlerType.GET, HandlerType.HEAD, HandlerType.OPTIONS);

    private CsrfGuard() {}

    static void refuseChanges(Context context) {
        if (!SAFE.contains(context.method()) && fromAnotherSite(context)) {
            throw new HttpException(403, "a request from another site may change nothing");
        }
    }

    /** Browsers send Sec-Fetch-Site to TLS and loopback addresses, and Origin to all. Other programs send neither. */
    private static boolean fromAnotherSite(Context context) {
        String site = context.header("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = context.header("Origin");
        return origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(context.header("Host"));
    }
}
