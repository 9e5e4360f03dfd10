package dev.ladle.engine.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.engine.launch.LaunchAttempt;
import java.util.List;
import java.util.UUID;

/**
 * The YARN tags by which Ladle finds its applications.
 *
 * @param owner the same in every process that works for one owner
 * @param current marks those of the owner's applications that are no leftovers: this process's, or this attempt's
 * @param attachable whether {@code current} names an attempt, whose job a later process may attach to
 */
record YarnApplicationTags(String owner, String current, boolean attachable) {
    private static final String THIS_PROCESS = "ladle-process-" + UUID.randomUUID();

    static YarnApplicationTags of(String owner) {
        return new YarnApplicationTags("ladle-" + digest(owner), THIS_PROCESS, false);
    }

    static YarnApplicationTags of(String owner, LaunchAttempt attempt) {
        return new YarnApplicationTags("ladle-" + digest(owner), "ladle-attempt-" + digest(attempt.id()), true);
    }

    /** Tells an attempt's own application from its children. */
    String launcher() {
        return current + "-launcher";
    }

    /** Marks the child that finishes the work of an attempt without a container. */
    String mainApplication() {
        return current + "-main";
    }

    List<String> ofJob() {
        return attachable ? List.of(owner, current, launcher()) : List.of(owner, current);
    }

    List<String> ofChildren() {
        return List.of(owner, current);
    }

    /** YARN takes only short ASCII tags, and ignores their case. */
    private static UUID digest(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    }
}
