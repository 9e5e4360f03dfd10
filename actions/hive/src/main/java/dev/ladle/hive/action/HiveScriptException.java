package dev.ladle.hive.action;

import dev.ladle.engine.error.LadleException;
import java.util.Optional;

/** A script that cannot run. None of its statements has been sent to Hive. */
final class HiveScriptException extends LadleException {
    private final transient Optional<String> unsupported;

    HiveScriptException(String place, String problem) {
        this(place, problem, Optional.empty());
    }

    HiveScriptException(String place, String problem, Optional<String> unsupported) {
        super(place + ": " + problem);
        this.unsupported = unsupported;
    }

    /** What Ladle lacks, if Hive's own clients would run the script. */
    Optional<String> unsupported() {
        return unsupported;
    }
}
