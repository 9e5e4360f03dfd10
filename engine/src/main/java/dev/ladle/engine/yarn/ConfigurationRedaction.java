package dev.ladle.engine.yarn;

import dev.ladle.secrets.SecretNameClassifier;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Keeps passwords out of the copies of a job's configuration that other users can read: the pages of its application
 * master, and the job history. The job's own code reads them as before, from a file that only its user can read.
 */
public final class ConfigurationRedaction {
    /** The names that MapReduce hides on its pages and in the history, with commas. */
    private static final String REDACTED = MRJobConfig.MR_JOB_REDACTED_PROPERTIES;

    /** The patterns of the names that each of Hadoop's web servers hides on its page {@code /conf}. */
    private static final String SENSITIVE = CommonConfigurationKeysPublic.HADOOP_SECURITY_SENSITIVE_CONFIG_KEYS;

    private ConfigurationRedaction() {}

    /** The settings whose name marks them as secret, or whose value holds something that the mask hides. */
    public static Set<String> secretNames(Iterable<Map.Entry<String, String>> settings, UnaryOperator<String> mask) {
        Set<String> names = new TreeSet<>();
        for (Map.Entry<String, String> setting : settings) {
            String value = setting.getValue();
            if (SecretNameClassifier.isSecret(setting.getKey(), value)
                    || !mask.apply(value).equals(value)) {
                names.add(setting.getKey());
            }
        }
        return names;
    }

    /** The settings that make Hadoop hide the named ones, besides those that the given configuration hides already. */
    public static Map<String, String> hiding(Set<String> names, Configuration hadoop) {
        if (names.isEmpty()) {
            return Map.of();
        }
        Set<String> redacted = new LinkedHashSet<>(hadoop.getTrimmedStringCollection(REDACTED));
        redacted.addAll(names);
        Set<String> sensitive = new LinkedHashSet<>(hadoop.getTrimmedStringCollection(SENSITIVE));
        // The page lists a setting under its old names too.
        Configuration withAliases = new JobConf(false);
        names.forEach(name -> withAliases.set(name, ""));
        withAliases.forEach(setting -> sensitive.add(Pattern.quote(setting.getKey())));
        return Map.of(REDACTED, String.join(",", redacted), SENSITIVE, String.join(",", sensitive));
    }
}
