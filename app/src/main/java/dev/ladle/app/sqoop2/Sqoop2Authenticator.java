package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.access.Caller;
import dev.ladle.app.access.TokenService;
import dev.ladle.app.http.Authenticator;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.http.TokenAuthenticator;
import io.javalin.http.Context;
import java.util.Optional;

/** Takes the token from the path, since the stock client sends no login, or else from the usual header. */
final class Sqoop2Authenticator implements Authenticator {
    private static final String LOG_IN = "log in with a token in the base URL, which must end with a slash:"
            + " http://HOST:PORT/sqoop/TOKEN/. The first token is in the server's $LADLE_HOME/admin-token";

    private final TokenService tokens;
    private final Authenticator header;

    Sqoop2Authenticator(TokenService tokens) {
        this.tokens = tokens;
        this.header = new TokenAuthenticator(tokens);
    }

    @Override
    public Optional<Caller> caller(Context context) {
        String[] segments = context.path().split("/", 4);
        return tokens.check(segments.length > 2 ? segments[2] : "").or(() -> header.caller(context));
    }

    /**
     * The stock client reads a message only from a 500. For any other status it throws an exception that holds the URL,
     * token included, and the program that logs this gives the token away.
     */
    @Override
    public void refuse(Context context, HttpException refusal) {
        header.refuse(context, refusal);
        ObjectNode error = Sqoop2Replies.object()
                .put("class", RuntimeException.class.getName())
                .put("message", refusal.status() == 401 ? LOG_IN : refusal.message());
        error.putArray("stack-trace");
        context.status(context.header("sqoop-user-name") == null ? refusal.status() : 500)
                .header("sqoop-internal-error-code", "HTTP_" + refusal.status())
                .json(error);
    }
}
