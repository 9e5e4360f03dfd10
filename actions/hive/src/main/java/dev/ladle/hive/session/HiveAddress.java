package dev.ladle.hive.session;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.remap.Remap;
import dev.ladle.engine.settings.Settings;
import dev.ladle.secrets.PasswordInTextFinder;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where HiveServer2 is, and whom to log in as.
 *
 * @param keytab holds the key of {@code user}, for a Kerberos login other than Ladle's own
 */
public record HiveAddress(String url, String user, Optional<String> password, Optional<Path> keytab) {
    public static final String URL = "ladle.hive.url";
    private static final String USER = "ladle.hive.user";
    private static final String PASSWORD = "ladle.hive.password";

    /** Without a host, the driver would try to run all of Hive inside this process. */
    private static final Pattern REMOTE = Pattern.compile("(?s)jdbc:hive2://[^/;?#:\\s].*");

    private static final Pattern SERVER_PARAMETER = Pattern.compile("ssl=(?i:true)|(zooKeeperNamespace|httpPath)=.*");

    public HiveAddress {
        requireUrl(url);
    }

    /**
     * Takes the first of: the given URL, {@value #URL}, the action's credentials, and a {@code hive-site.xml}. Nothing is
     * contacted. Only the installation's own server gets the installation's password.
     *
     * @throws LadleException if none of them names a server
     */
    public static HiveAddress find(Optional<String> givenUrl, Workplace workplace) {
        Settings settings = workplace.settings();
        String url = givenUrl.map(String::strip)
                .filter(given -> !given.isEmpty())
                .or(() -> urlIn(settings))
                .or(() -> HiveSiteUrlResolver.url(workplace))
                .orElseThrow(() -> new LadleException("no HiveServer2 is configured. Set " + URL
                        + " to its address, such as jdbc:hive2://HOST:10000/default, or supply a hive-site.xml that sets "
                        + HiveSiteUrlResolver.HOST + " in HIVE_CONF_DIR, <job-xml> or <file>"));
        String used = workplace.files().remap().url(url);
        requireUrl(used);
        if (urlIn(settings.installed()).equals(Optional.of(url))
                && !PasswordInTextFinder.IN_URL.find(url).isEmpty()
                && !isInstallationsServer(used, workplace)) {
            throw new LadleException(URL + " holds a password, so a job's own " + Remap.SETTING
                    + " cannot move it. Set " + Remap.SETTING + " in ladle.properties");
        }
        Optional<String> password = settings.text(PASSWORD);
        if (password.isPresent() && !settings.isOverridden(PASSWORD) && !isInstallationsServer(used, workplace)) {
            workplace
                    .monitor()
                    .warn("The installation's " + PASSWORD + " is not sent to " + withoutParameters(used)
                            + ", since it is only for the server that the installation's " + URL + " names");
            password = Optional.empty();
        }
        return new HiveAddress(used, settings.text(USER).orElse(workplace.user()), password, Optional.empty());
    }

    /** Refuses what is not the URL of a HiveServer2. */
    public static void requireUrl(String url) {
        if (!REMOTE.matcher(url).matches()) {
            throw new LadleException("'" + withoutParameters(url)
                    + "' is not the address of a HiveServer2, which looks like jdbc:hive2://HOST:10000/default");
        }
    }

    public HiveAddress withUser(String other) {
        return new HiveAddress(url, other, password, keytab);
    }

    public HiveAddress withPassword(String other) {
        return new HiveAddress(url, user, Optional.of(other), keytab);
    }

    public HiveAddress withKeytab(Path other) {
        return new HiveAddress(url, user, password, Optional.of(other));
    }

    /** The URL without its parameters, which may hold passwords. It is safe to show and to store. */
    @Override
    public String toString() {
        return withoutParameters(url);
    }

    private static Optional<String> urlIn(Settings settings) {
        return settings.text(URL).or(() -> settings.text("hive2.jdbc.url"));
    }

    private static boolean isInstallationsServer(String url, Workplace workplace) {
        return urlIn(workplace.settings().installed()).or(() -> HiveSiteUrlResolver.installedUrl(workplace)).stream()
                .flatMap(own -> Stream.of(
                        own, Remap.ofInstallation(workplace.settings()).url(own)))
                .anyMatch(own -> serverOf(own).equals(serverOf(url)));
    }

    /** The hosts of a URL with their ports, and the parameters that choose a server behind them or protect the login. */
    private static Set<String> serverOf(String url) {
        String hosts = url.replaceAll("(?s)^jdbc:hive2://|[/;?#].*", "").toLowerCase(Locale.ROOT);
        return Stream.concat(
                        Stream.of(hosts.split(",")).map(host -> host.matches(".*:\\d+") ? host : host + ":10000"),
                        Stream.of(url.replaceFirst("(?s)[?#].*", "").split(";"))
                                .filter(SERVER_PARAMETER.asMatchPredicate()))
                .collect(Collectors.toSet());
    }

    private static String withoutParameters(String url) {
        return url.replaceFirst("(?s)[;?#].*", "");
    }
}
