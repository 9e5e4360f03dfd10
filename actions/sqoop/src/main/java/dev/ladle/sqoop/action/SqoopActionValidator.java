package dev.ladle.sqoop.action;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.Finding;
import dev.ladle.engine.error.LadleException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import dev.ladle.sqoop.arguments.ArgumentException;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.sqoop.arguments.UnsupportedCommandException;
import dev.ladle.sqoop.arguments.UnsupportedFeatures;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.transfer.database.Drivers;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.codec.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Validates an action's arguments as far as they are known without properties. */
final class SqoopActionValidator {
    private final Element body;
    private final Place place;
    private final ClassLoader classLoader;
    private final List<Finding> findings = new ArrayList<>();

    SqoopActionValidator(Element body, ClassLoader classLoader) {
        this.body = body;
        this.place = SqoopActionArguments.place(body);
        this.classLoader = classLoader;
    }

    List<Finding> findings(Map<String, String> configuration) {
        try {
            UnsupportedFeatures.in(configuration).forEach(this::warn);
            ConnectorRegistry connectors = ConnectorRegistry.of(classLoader);
            UnresolvedSqoopCommand.of(body, configuration, connectors).ifPresent(partial -> check(partial, connectors));
        } catch (UnsupportedCommandException e) {
            warn(e);
        } catch (ArgumentException e) {
            findings.add(Finding.error(placeOf(e.word()), e.problem()));
        } catch (LadleException e) {
            findings.add(Finding.error(place, String.valueOf(e.getMessage())));
        }
        return List.copyOf(findings);
    }

    private void check(UnresolvedSqoopCommand partial, ConnectorRegistry connectors) {
        SqoopCommand command = partial.assumed();
        if (command.has(Flag.HELP)) {
            return;
        }
        List<UnsupportedCommandException> unsupported = UnsupportedFeatures.in(command);
        unsupported.forEach(this::warn);
        checkDriver(command);
        checkCodec(command);
        TableFlags.javaTypes(command);
        // A refused flag such as --hbase-table may replace a required one such as --target-dir.
        SqoopFlagRules.checkFlags(command, connectors, partial.whole() && unsupported.isEmpty());
        partial.nested(connectors).ifPresent(nested -> check(nested, connectors));
    }

    private void checkCodec(SqoopCommand command) {
        command.text(Flag.COMPRESSION_CODEC).map(String::strip).ifPresent(codec -> {
            try {
                Codec.named(codec);
            } catch (TransferException e) {
                findings.add(Finding.unsupported(place, "codec " + codec, String.valueOf(e.getMessage())));
            }
        });
    }

    private void checkDriver(SqoopCommand command) {
        Optional<String> driver = command.text(Flag.DRIVER).map(String::strip);
        String url = command.text(Flag.CONNECT).orElse("").strip();
        Matcher scheme = Pattern.compile("jdbc:\\w+:").matcher(url);
        boolean known = scheme.lookingAt() && !driver.orElse("").contains(UnresolvedSqoopCommand.UNKNOWN);
        if (known && command.generic().jars().isEmpty()) {
            Drivers.missing(url.replace(UnresolvedSqoopCommand.UNKNOWN, "1"), driver, classLoader)
                    .ifPresent(message -> findings.add(Finding.unsupported(
                            place, "JDBC driver " + driver.orElse("for " + scheme.group()), message)));
        }
    }

    private void warn(UnsupportedCommandException refusal) {
        findings.add(Finding.unsupported(place, refusal.subject(), String.valueOf(refusal.getMessage())));
    }

    private Place placeOf(Argument word) {
        return body.children("arg").stream()
                .map(Element::place)
                .filter(arg -> arg.toString().equals(word.place()))
                .findFirst()
                .orElse(place);
    }
}
