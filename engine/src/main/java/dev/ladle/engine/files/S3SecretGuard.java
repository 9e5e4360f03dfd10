package dev.ladle.engine.files;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/**
 * Keeps a job from redirecting the two secrets of the installation that an S3 client sends: the password of a proxy,
 * and the key for SSE-C. The secret access key only signs requests, so a job may use it with any endpoint.
 */
final class S3SecretGuard {
    private static final String GENERAL = "fs.s3a.";
    private static final String SCOPE = "(fs\\.s3a\\.(?:bucket\\..+\\.)?)";
    private static final Pattern ADDRESS = Pattern.compile(SCOPE + "(endpoint|proxy\\.host|proxy\\.port)");
    private static final Pattern SECRET =
            Pattern.compile(SCOPE + "(proxy\\.password|(?:server-side-)?encryption\\.key)");

    private S3SecretGuard() {}

    /** {@code installed} gives Hadoop's configuration without the job's settings. */
    static void check(Settings ofJob, Supplier<Configuration> installed) {
        for (String name : ofJob.asMap().keySet()) {
            Matcher address = ADDRESS.matcher(name);
            if (ofJob.isOverridden(name) && address.matches()) {
                check(ofJob, address, installed.get());
            }
        }
    }

    private static void check(Settings ofJob, Matcher address, Configuration installed) {
        String scope = address.group(1);
        if (ofJob.text(address.group()).orElse("").equals(valueIn(scope, address.group(2), installed))) {
            return;
        }
        for (String name : installed.getPropsWithPrefix(GENERAL).keySet()) {
            Matcher secret = SECRET.matcher(GENERAL + name);
            if (!secret.matches() || installed.getTrimmed(secret.group(), "").isEmpty()) {
                continue;
            }
            // Settings for all buckets overlap with those for any one of them.
            String narrower = scope.equals(GENERAL) ? secret.group(1) : scope;
            boolean overlaps = List.of(GENERAL, narrower).contains(secret.group(1));
            boolean replaced = ofJob.isOverridden(secret.group()) || ofJob.isOverridden(narrower + secret.group(2));
            boolean sent = address.group(2).startsWith("proxy.")
                    ? secret.group(2).startsWith("proxy.")
                    : !secret.group(2).startsWith("proxy.") && usesCustomerKey(narrower, installed);
            if (overlaps && sent && !replaced) {
                throw new LadleException("this job changes " + address.group() + ", but " + secret.group()
                        + " is only for the installation's server. Give that too");
            }
        }
    }

    private static boolean usesCustomerKey(String scope, Configuration installed) {
        return "SSE-C".equals(valueIn(scope, "encryption.algorithm", installed))
                || "SSE-C".equals(valueIn(scope, "server-side-encryption-algorithm", installed));
    }

    private static String valueIn(String scope, String name, Configuration configuration) {
        return configuration.getTrimmed(scope + name, configuration.getTrimmed(GENERAL + name, ""));
    }
}
