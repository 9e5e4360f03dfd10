package dev.ladle.transfer.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.secrets.PasswordInTextFinder;
import dev.ladle.secrets.SecretNameClassifier;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Keeps passwords out of what is shown. Drivers repeat URLs, and pieces of them, in their messages. */
final class JdbcUrlPasswordMasker {
    private static final Pattern ORACLE_LOGIN = Pattern.compile("^(jdbc:oracle:\\w+:)[^/@]*/(.*)@");
    private static final Pattern USER_INFO = Pattern.compile("(//)[^/:@;?=\\[]*:(?!\\d+[/;?,])(.*)@");
    private static final Pattern DATABASE_PARAMETER = Pattern.compile(
            ";\\s*(?:databaseName|database|instanceName|serverName|server|portNumber|port)\\s*=[^;]*",
            Pattern.CASE_INSENSITIVE);

    private JdbcUrlPasswordMasker() {}

    static String address(String url) {
        String bare =
                USER_INFO.matcher(ORACLE_LOGIN.matcher(url).replaceFirst("$1@")).replaceFirst("$1");
        bare = withoutSecretParameters(bare);
        StringBuilder address = new StringBuilder(bare.split("[?;]", 2)[0]);
        DATABASE_PARAMETER.matcher(bare).results().forEach(found -> address.append(found.group()));
        return address.toString();
    }

    static boolean hasLoginBeforeHost(String url) {
        return USER_INFO.matcher(url).find();
    }

    static String hide(String message, ConnectionOptions options) {
        String shown = message.replace(options.url(), options.address());
        for (String secret : secrets(options)) {
            // A short password is masked only as a whole word. Masking it inside other words would reveal it.
            shown = shown.replaceAll(
                    secret.length() < 6
                            ? "(?<![\\p{L}\\d])" + Pattern.quote(secret) + "(?![\\p{L}\\d])"
                            : Pattern.quote(secret),
                    "***");
        }
        return shown;
    }

    static List<String> secrets(ConnectionOptions options) {
        List<String> secrets = new ArrayList<>();
        options.password().ifPresent(password -> {
            secrets.add(password);
            secrets.add(URLEncoder.encode(password, UTF_8));
        });
        options.properties().forEach((name, value) -> {
            if (SecretNameClassifier.isSecret(name, value)) {
                secrets.add(value);
            }
        });
        PasswordInTextFinder.IN_URL.find(options.url()).forEach(found -> secrets.add(found.of(options.url())));
        secrets.removeIf(String::isEmpty);
        secrets.sort(Comparator.comparingInt(String::length).reversed());
        return secrets;
    }

    /** An address is part of stored keys, so it leaves out even a parameter that only tells where a secret is. */
    private static String withoutSecretParameters(String url) {
        StringBuilder rest = new StringBuilder();
        int from = 0;
        for (PasswordInTextFinder.Parameter parameter :
                PasswordInTextFinder.IN_URL.parameters(url, SecretNameClassifier::mentionsSecret)) {
            int start = parameter.name().start();
            if (start > 0 && "?&;:(,".indexOf(url.charAt(start - 1)) >= 0) {
                rest.append(url, from, start);
                from = parameter.value().end();
            }
        }
        return rest.append(url, from, url.length()).toString();
    }
}
