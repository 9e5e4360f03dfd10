package dev.ladle.sqoop.arguments;

import dev.ladle.connector.Argument;
import dev.ladle.engine.error.LadleException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces {@code --options-file FILE} by the file's words, one to a line. */
public final class OptionsFileExpander {
    private static final Pattern FLAG = Pattern.compile("--?options-file(?:=(.*))?");

    private OptionsFileExpander() {}

    public static boolean isFlag(String word) {
        return FLAG.matcher(word).matches();
    }

    public static List<Argument> expand(List<Argument> words, Function<String, Path> locate) {
        List<Argument> expanded = new ArrayList<>();
        for (Iterator<Argument> rest = words.iterator(); rest.hasNext(); ) {
            Argument word = rest.next();
            Matcher flag = FLAG.matcher(word.text());
            if (!flag.matches()) {
                expanded.add(word);
                continue;
            }
            if (flag.group(1) == null && !rest.hasNext()) {
                throw new ArgumentException(word, "--options-file needs a file name");
            }
            String name = flag.group(1) == null ? rest.next().text() : flag.group(1);
            expanded.addAll(parse(name, FlagFileReader.read("options file", locate.apply(name))));
        }
        return expanded;
    }

    static List<Argument> parse(String name, String text) {
        List<Argument> words = new ArrayList<>();
        StringBuilder pending = new StringBuilder();
        String place = name;
        int number = 0;
        for (String raw : text.lines().toList()) {
            number++;
            String line = raw.strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            if (pending.isEmpty()) {
                place = name + ":" + number;
            }
            if (line.endsWith("\\")) {
                pending.append(line, 0, line.length() - 1);
            } else {
                words.add(word(pending.append(line).toString(), place));
                pending.setLength(0);
            }
        }
        if (!pending.isEmpty()) {
            throw new LadleException(place + ": a backslash continues the line, but the file ends."
                    + " A value that ends in a backslash needs quotes");
        }
        return words;
    }

    private static Argument word(String line, String place) {
        if (isFlag(line)) {
            throw new LadleException(place + ": an options file cannot name another. Give both on the command line");
        }
        char first = line.charAt(0);
        if (first != '"' && first != '\'') {
            return new Argument(line, place);
        }
        if (line.indexOf(first, 1) < 0) {
            throw new LadleException(place + ": the quote is not closed. End a line with a backslash to continue it");
        }
        boolean enclosed = line.charAt(line.length() - 1) == first;
        return new Argument(enclosed ? line.substring(1, line.length() - 1) : line, place);
    }
}
