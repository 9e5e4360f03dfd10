package dev.ladle.engine.workplace;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.HadoopSiteSettings;
import dev.ladle.engine.files.PathScope;
import dev.ladle.engine.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Decides whether work runs on threads or on YARN. */
public final class TaskRunnerFactory {
    public static final String RESOURCE_MANAGER = "yarn.resourcemanager.address";

    private static final String RUNNER = "ladle.runner";
    private static final String FRAMEWORK = "mapreduce.framework.name";

    private TaskRunnerFactory() {}

    public static boolean onYarn(Settings settings, HadoopSiteSettings cluster, PathScope scope) {
        Optional<String> chosen = settings.text(RUNNER).map(name -> name.toLowerCase(Locale.ROOT));
        if (chosen.isPresent() && !List.of("local", "yarn").contains(chosen.get())) {
            throw new LadleException(RUNNER + " must be local or yarn, not '" + chosen.get() + "'");
        }
        if (scope.rehearsal().isPresent()) {
            return false;
        }
        return !chosen.or(() -> settings.text(FRAMEWORK).filter("local"::equals))
                .or(() -> settings.text(RESOURCE_MANAGER))
                .or(() -> settings.text(FRAMEWORK))
                .or(() -> cluster.siteSetting(FRAMEWORK))
                .orElse("local")
                .equalsIgnoreCase("local");
    }
}
