package dev.ladle.sqoop.saved;

import dev.ladle.connector.Flag;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.database.ConnectionOptions;
import java.net.URL;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sqoop's metastores, each of which is a group of saved jobs here. The default group has the empty name. */
public final class SavedJobGroups {
    private static final String URL = "sqoop.metastore.client.autoconnect.url";
    private static final String ENABLED = "sqoop.metastore.client.enable.autoconnect";
    private static final Pattern SERVER = Pattern.compile("[^/]*//[^/]*");

    private SavedJobGroups() {}

    /** The group that {@code --meta-connect} names, or without it the one that the settings do. */
    public static String chosen(Optional<String> metaConnect, Workplace workplace) {
        if (metaConnect.isEmpty() && !workplace.settings().flag(ENABLED, true)) {
            throw new LadleException(ENABLED + " is false, so name the group of jobs with " + Flag.META_CONNECT);
        }
        String home = workplace.environment().getOrDefault("HOME", "~");
        return metaConnect
                .or(() -> workplace.settings().text(URL))
                .map(SavedJobGroups::normal)
                // Sqoop's private store is the default group, also when its URL is given.
                .filter(group -> !group.equals("jdbc:hsqldb:file:" + home + "/.sqoop/metastore.db"))
                .orElse("");
    }

    /** Completes "There is no job x in ...". */
    public static String describe(String group) {
        return group.isEmpty() ? "the default group" : "the group " + group;
    }

    private static String normal(String url) {
        String address = ConnectionOptions.of(url.strip()).address().replaceFirst("/+$", "");
        return SERVER.matcher(address)
                .replaceFirst(server -> Matcher.quoteReplacement(server.group().toLowerCase(Locale.ROOT)));
    }
}
