package dev.ladle.app.oozie;

import dev.ladle.app.access.Caller;
import dev.ladle.app.access.TokenService;
import dev.ladle.app.http.Authenticator;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.http.TokenAuthenticator;
import io.javalin.http.Context;
import java.util.Optional;
import java.util.stream.Collectors;

/** Takes tokens, and words refusals for a client that reads nothing of them but two headers. */
final class OozieAuthenticator implements Authenticator {
    private static final int LONGEST_HEADER = 3000;

    private final Authenticator tokens;

    OozieAuthenticator(TokenService tokens) {
        this.tokens = new TokenAuthenticator(tokens);
    }

    @Override
    public Optional<Caller> caller(Context context) {
        return tokens.caller(context);
    }

    @Override
    public void refuse(Context context, HttpException refusal) {
        tokens.refuse(context, refusal);
        OozieErrorCode error = OozieErrorCode.of(refusal);
        String message =
                refusal.message().startsWith(error.prefix()) ? refusal.message() : error.prefix() + refusal.message();
        context.header("oozie-error-code", error.code())
                .header("oozie-error-message", headerText(message))
                .json(OozieJson.object().put("errorMessage", message).put("httpStatusCode", refusal.status()));
    }

    /** One line of ASCII. The body has the message as it is. */
    static String headerText(String message) {
        String line = message.chars()
                .limit(LONGEST_HEADER + 1)
                .mapToObj(c -> c < ' ' ? " " : c <= '~' ? Character.toString(c) : "\\u%04x".formatted(c))
                .collect(Collectors.joining());
        return line.length() > LONGEST_HEADER ? line.substring(0, LONGEST_HEADER) + "..." : line;
    }
}
