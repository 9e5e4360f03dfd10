package dev.ladle.engine.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/**
 * The YARN tags that identify the owner and the process of an application.
 *
 * @param owner the same in every process that works for one owner
 * @param process the same for all applications of this process, which cleans up after itself
 */
record YarnApplicationTags(String owner, String process) {
    private static final String THIS_PROCESS = "ladle-process-" + UUID.randomUUID();

    /** YARN takes only short ASCII tags and ignores their case, so the owner's is a digest. */
    static YarnApplicationTags of(String owner) {
        return new YarnApplicationTags("ladle-" + UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)), THIS_PROCESS);
    }
}
