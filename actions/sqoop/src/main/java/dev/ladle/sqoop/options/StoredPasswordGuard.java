package dev.ladle.sqoop.options;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.remap.Remap;

/** Keeps a job's own remap file from sending a stored password to another server. The installation's file may move it. */
public final class StoredPasswordGuard {
    private StoredPasswordGuard() {}

    /** The message of a refusal starts with {@code holder}, such as "The connection shop". */
    public static void requireNotMoved(String holder, String url, Workplace workplace) {
        if (!workplace.settings().isOverridden(Remap.SETTING)) {
            return;
        }
        String used = workplace.files().remap().url(url);
        if (!used.equals(url)
                && !used.equals(Remap.ofInstallation(workplace.settings()).url(url))) {
            throw new LadleException(holder + " holds a password, so a job's own " + Remap.SETTING
                    + " cannot move it. Set " + Remap.SETTING + " in ladle.properties, or change the stored URL");
        }
    }
}
