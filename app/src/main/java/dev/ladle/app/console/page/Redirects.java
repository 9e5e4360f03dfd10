package dev.ladle.app.console.page;

import java.util.Optional;
import java.util.regex.Pattern;

/** Sends the browser on after a form, and never to another site. */
public final class Redirects {

    private static final Pattern OWN_PAGE =
            Pattern.compile("/([a-z]{1,20}(/[A-Za-z0-9-]{1,60}){0,3})?(\\?[\\w%=&+.*:,~-]{0,2000})?");

    private Redirects() {}

    /** Goes to the address that the form asked for if it has the shape of one of the console's. */
    public static void within(io.javalin.http.Context context, Optional<String> wanted, PageLink otherwise) {
        context.status(303)
                .header("Location", wanted.filter(OWN_PAGE.asMatchPredicate()).orElseGet(otherwise::href));
    }
}
