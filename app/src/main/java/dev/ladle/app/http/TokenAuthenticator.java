package dev.ladle.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.app.access.ApiTokenService;
import dev.ladle.app.access.AuthenticatedCaller;
import io.javalin.http.Context;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Authenticates programs that send a token: as a Bearer token, or as the Basic password of the token's name. */
public record TokenAuthenticator(ApiTokenService tokens) implements Authenticator {
    private static final Pattern AUTHORIZATION = Pattern.compile("(?i)(Bearer|Basic) +(\\S+) *");

    @Override
    public Optional<AuthenticatedCaller> caller(Context context) {
        Matcher given = AUTHORIZATION.matcher(Objects.requireNonNullElse(context.header("Authorization"), ""));
        if (!given.matches()) {
            return Optional.empty();
        }
        return given.group(1).equalsIgnoreCase("Bearer") ? tokens.check(given.group(2)) : basic(given.group(2));
    }

    @Override
    public void refuse(Context context, HttpException refusal) {
        if (refusal.status() == 401) {
            // Never Basic: a browser would ask for the token, and then send it unasked with every request.
            context.header("WWW-Authenticate", "Bearer realm=\"ladle\"");
        }
        context.contentType("text/plain; charset=utf-8").result(refusal.message() + "\n");
    }

    private Optional<AuthenticatedCaller> basic(String encoded) {
        String[] login;
        try {
            login = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
        return login.length < 2
                ? Optional.empty()
                : tokens.check(login[1]).filter(caller -> caller.name().equals(login[0]));
    }
}
