package dev.ladle.transfer.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A URL of the form {@code jdbc:kind://host/name?a=1&b=2}, taken apart so that its parameters can reach the driver as
 * properties. Drivers log a URL that they cannot parse, with its password.
 */
public record ParsedJdbcUrl(String base, Map<String, String> parameters) {
    public ParsedJdbcUrl {
        parameters = Map.copyOf(parameters);
    }

    /** Takes the values as they are, or undoes their percent-encoding. */
    public static ParsedJdbcUrl of(ConnectionOptions options, boolean encoded) {
        if (JdbcUrlPasswordMasker.hasLoginBeforeHost(options.url())) {
            throw new TransferException("The URL of " + options.address()
                    + " has a login before the host, which the driver does not understand."
                    + " Give it with " + TransferOption.USERNAME + " and " + TransferOption.PASSWORD_FILE + ".");
        }
        String[] halves = options.url().split("\\?", 2);
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String parameter : halves.length == 1 ? new String[0] : halves[1].split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            String value = pair.length == 1 ? "" : pair[1];
            try {
                parameters.put(pair[0], encoded ? URLDecoder.decode(value, UTF_8) : value);
            } catch (IllegalArgumentException e) {
                // The cause would quote the value, which may be a password.
                throw new TransferException("In the URL of " + options.address() + ", the value of " + pair[0]
                        + " has a % that starts no escape. Write it as %25.");
            }
        }
        parameters.remove("");
        return new ParsedJdbcUrl(halves[0], parameters);
    }

    @Override
    public String toString() {
        return JdbcUrlPasswordMasker.address(base);
    }
}
