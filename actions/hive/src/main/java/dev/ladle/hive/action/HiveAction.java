package dev.ladle.hive.action;

import dev.ladle.hive.session.HiveException;
import java.util.Map;

/** The action that Oozie runs with Hive's old client, for which the action's configuration is Hive's own. */
public final class HiveAction extends HiveScriptAction {
    @Override
    public String name() {
        return "hive";
    }

    @Override
    Map<String, String> sessionSettings(Map<String, String> configuration) {
        return HiveSessionSettings.among(configuration);
    }

    @Override
    int errorCode(HiveException failure) {
        return Math.max(1, failure.code());
    }
}
