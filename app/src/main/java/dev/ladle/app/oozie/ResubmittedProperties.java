package dev.ladle.app.oozie;

import dev.ladle.engine.run.RunDescription;
import dev.ladle.engine.secrets.SecretMasker;
import java.util.HashMap;
import java.util.Map;

/** Scripts send back the properties that they read from a job. The masks in those must not replace its passwords. */
final class ResubmittedProperties {
    private ResubmittedProperties() {}

    /** Leaves out each masked value that is as it was shown. One that was edited around its mask is refused. */
    static Map<String, String> withoutMasked(Map<String, String> given, RunDescription job) {
        Map<String, String> kept = new HashMap<>();
        given.forEach((name, value) -> {
            String shown = job.properties().getOrDefault(name, "");
            if (!value.contains(SecretMasker.MASK) || !shown.contains(SecretMasker.MASK)) {
                kept.put(name, value);
            } else if (!value.strip().equals(shown.strip())) {
                throw OozieErrorCode.BAD_PARAMETER.refusal("the property " + name + " was changed, but still has "
                        + SecretMasker.MASK + " for its password. Write the password in");
            }
        });
        return kept;
    }
}
