package dev.ladle.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.storage.Storage.Entry;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the files that hold rows: all but those whose name, or whose directory's, starts with a dot or an underscore. */
public final class DataFileFinder {

    private DataFileFinder() {}

    /**
     * The files that a directory, a file or a glob names, in order of name.
     *
     * @throws TransferException if it names nothing
     */
    public static List<InputFile> find(Storage storage, Location input) throws IOException {
        List<InputFile> files = new ArrayList<>();
        for (Entry match : matches(storage, input)) {
            collect(storage, match, files);
        }
        return List.copyOf(files);
    }

    /**
     * The files and directories that a path or a glob names, in order of name.
     *
     * @throws TransferException if it names nothing
     */
    public static List<Entry> matches(Storage storage, Location input) throws IOException {
        Optional<Entry> exact = storage.find(input);
        List<Entry> matches = exact.isPresent()
                ? List.of(exact.get())
                : storage.glob(input).stream()
                        .filter(match -> !hiddenFrom(input, match.location()))
                        .toList();
        if (matches.isEmpty()) {
            throw new TransferException(
                    input + " does not exist. Name a directory, a file or a glob that matches one.");
        }
        return matches;
    }

    /** The files in and below a directory, in order of name. A missing directory has none. */
    public static List<InputFile> below(Storage storage, Location directory) throws IOException {
        List<InputFile> files = new ArrayList<>();
        collect(storage, new Entry(directory, true, 0), files);
        return List.copyOf(files);
    }

    /** The file of a listing's entry, with the partition that its directories name. */
    public static InputFile of(Entry file) {
        return new InputFile(
                file.location(), file.length(), partition(file.location().parent()));
    }

    private static void collect(Storage storage, Entry entry, List<InputFile> files) throws IOException {
        if (!entry.directory()) {
            files.add(of(entry));
            return;
        }
        for (Entry child : storage.list(entry.location())) {
            if (!child.location().hidden()) {
                collect(storage, child, files);
            }
        }
    }

    /** Whether a wildcard has matched a hidden name, such as that of the directory in which an import stages its files. */
    private static boolean hiddenFrom(Location glob, Location match) {
        for (Location pattern = glob, found = match;
                !pattern.equals(pattern.parent());
                pattern = pattern.parent(), found = found.parent()) {
            if (found.hidden() && !pattern.hidden()) {
                return true;
            }
        }
        return match.hidden();
    }

    private static Map<String, String> partition(Location directory) {
        Map<String, String> values = new HashMap<>();
        for (Location at = directory; at.name().indexOf('=') > 0; at = at.parent()) {
            String[] nameAndValue = at.name().split("=", 2);
            values.putIfAbsent(unescape(nameAndValue[0]), unescape(nameAndValue[1]));
        }
        return values;
    }

    /** Hive escapes as URLs do, but leaves a plus, and a percent sign that starts no escape, as they are. */
    private static String unescape(String name) {
        return URLDecoder.decode(name.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }
}
