package dev.ladle.sqoop.arguments;

import dev.ladle.connector.Argument;
import dev.ladle.connector.HadoopGenericArguments;
import dev.ladle.connector.SqoopCommand;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes Hadoop's generic arguments off the front of a tool's words. */
final class GenericArgumentsParser {
    private static final Pattern GENERIC =
            Pattern.compile("--?(?:(conf|fs|jt|libjars|files|archives)(?:=(.*))?|D=?(.+)?)", Pattern.DOTALL);

    private final Map<String, String> settings = new HashMap<>();
    private final List<String> configurations = new ArrayList<>();
    private final List<String> jars = new ArrayList<>();
    private final List<String> files = new ArrayList<>();
    private final List<String> archives = new ArrayList<>();

    private GenericArgumentsParser() {}

    static boolean isGeneric(String word) {
        return GENERIC.matcher(word).matches();
    }

    static HadoopGenericArguments take(Deque<Argument> words) {
        GenericArgumentsParser parser = new GenericArgumentsParser();
        while (!words.isEmpty()) {
            Matcher matcher = GENERIC.matcher(words.getFirst().text());
            if (!matcher.matches()) {
                break;
            }
            Argument word = words.removeFirst();
            String name = matcher.group(1) == null ? "D" : matcher.group(1);
            String attached = matcher.group(name.equals("D") ? 3 : 2);
            if (attached == null && (words.isEmpty() || words.getFirst().text().startsWith("--"))) {
                throw new ArgumentException(word, "-" + name + " needs a value");
            }
            parser.add(
                    word,
                    name,
                    Argument.unquoted(attached == null ? words.removeFirst().text() : attached));
        }
        return new HadoopGenericArguments(
                parser.settings, parser.configurations, parser.jars, parser.files, parser.archives);
    }

    private void add(Argument word, String name, String value) {
        if (value.isBlank() && List.of("conf", "fs", "jt").contains(name)) {
            throw new ArgumentException(word, "-" + name + " has an empty value. Is a variable unset?");
        }
        switch (name) {
            case "conf" -> configurations.add(value);
            case "libjars" -> jars.addAll(SqoopCommand.items(value));
            case "files" -> files.addAll(SqoopCommand.items(value));
            case "archives" -> archives.addAll(SqoopCommand.items(value));
            case "fs" -> settings.put("fs.defaultFS", value.equals("local") ? "file:///" : value);
            case "jt" -> {
                settings.put("yarn.resourcemanager.address", value);
                settings.put("mapreduce.framework.name", value.equalsIgnoreCase("local") ? "local" : "yarn");
            }
            default -> define(word, value);
        }
    }

    private void define(Argument word, String definition) {
        int equals = definition.indexOf('=');
        if (equals < 0 || definition.substring(0, equals).isBlank()) {
            throw new ArgumentException(word, "-D takes name=value");
        }
        settings.put(definition.substring(0, equals).strip(), definition.substring(equals + 1));
    }
}
