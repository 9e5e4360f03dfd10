package dev.ladle.sqoop.options;

import dev.ladle.transfer.database.ConnectionOptions;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of a JDBC login that choose its server, and so decide who gets its password. No name is looked up, so two
 * spellings of one server count as two servers.
 *
 * @param hosts with their ports. A URL that has no {@code //} counts as a whole, with its database
 * @param parameters those by which drivers take a host or a port, as {@code name=value}
 */
public record ServerAddress(String hosts, Set<String> parameters) {
    private static final Pattern HOSTS = Pattern.compile("jdbc:[\\w:-]+@?//([^/;]*)");
    private static final Pattern PARAMETER = Pattern.compile(
            "[?&;]\\s*(\\w*(?:host|port)|server|servername|instancename|portnumber|failoverpartner)\\s*=([^&;]*)");

    public static ServerAddress of(String url, Map<String, String> driverParameters) {
        String address = ConnectionOptions.of(url.strip()).address().toLowerCase(Locale.ROOT);
        Matcher hosts = HOSTS.matcher(address);
        StringBuilder all = new StringBuilder(url);
        driverParameters.forEach((name, value) -> all.append(';').append(name + "=" + value));
        Set<String> parameters = new HashSet<>();
        PARAMETER
                .matcher(all.toString().toLowerCase(Locale.ROOT))
                .results()
                .forEach(found ->
                        parameters.add(found.group(1) + "=" + found.group(2).strip()));
        return new ServerAddress(hosts.lookingAt() ? hosts.group(1) : address, Set.copyOf(parameters));
    }
}
