package dev.ladle.hive.action;

import dev.ladle.hive.session.HiveException;
import java.util.Map;

/** The action that Oozie runs with Beeline, which passes none of the action's configuration on. */
public final class Hive2Action extends HiveScriptAction {
    @Override
    public String name() {
        return "hive2";
    }

    @Override
    Map<String, String> sessionSettings(Map<String, String> configuration) {
        return Map.of();
    }

    @Override
    int errorCode(HiveException failure) {
        return 2;
    }
}
