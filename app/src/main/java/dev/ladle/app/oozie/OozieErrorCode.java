package dev.ladle.app.oozie;

import dev.ladle.app.http.HttpException;
import java.util.Arrays;

/** The few of Oozie's error codes that scripts can act on. The message always says the rest. */
enum OozieErrorCode {
    SAFE_MODE("E0002"),
    UNSUPPORTED("E0301"),
    BAD_PARAMETER("E0303"),
    OTHER("E0307"),
    BAD_FILTER("E0420"),
    NOT_ALLOWED("E0508"),
    NO_SUCH_JOB("E0604"),
    NO_SUCH_ACTION("E0605"),
    BAD_DEFINITION("E0701");

    private final String code;

    OozieErrorCode(String code) {
        this.code = code;
    }

    /** The code that starts a message, as in Oozie, or else the one that fits the status. */
    static OozieErrorCode of(HttpException refusal) {
        return Arrays.stream(values())
                .filter(error -> refusal.message().startsWith(error.prefix()))
                .findFirst()
                .orElse(
                        switch (refusal.status()) {
                            case 401, 403 -> NOT_ALLOWED;
                            case 503 -> SAFE_MODE;
                            default -> OTHER;
                        });
    }

    String code() {
        return code;
    }

    String prefix() {
        return code + ": ";
    }

    /** Oozie answers 400 also for what it cannot find, and the client takes a 404 for an empty result. */
    HttpException refusal(String message) {
        return new HttpException(400, prefix() + message);
    }
}
