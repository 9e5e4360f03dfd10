package dev.ladle.engine.remap;

import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.settings.SettingsLoader;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The replacements of one remap file, as an action with a certain name node sees them. It works on names alone, and
 * contacts no host. Definitions and settings keep their names as written: a name is replaced once, where it is used.
 */
public final class Remap {
    public static final String SETTING = SettingsLoader.REMAP;

    /** The name node for a command that has none of its own, such as one that a shell action starts. */
    public static final String NAME_NODE = "ladle.remap.name-node";

    public static final Remap NONE =
            new Remap("", new PathRules(List.of()), new UrlRules(List.of()), Map.of(), PathName.LOCAL_DISK);

    private static final String PATH_START = "(?:[A-Za-z][\\w+.-]*+:)?/";
    private static final String PATH_PART = "[^\\s,;'\":)]++|:(?!/)";

    /** A path that starts a value may hold blanks. One in the middle of a command line ends at the first. */
    private static final Pattern NAME_IN_TEXT = Pattern.compile("(?<![\\w.-])jdbc:[^\\s'\"]++"
            + "|(?<=^|[=,'\"])" + PATH_START + "(?:" + PATH_PART + "| (?![ -]|$|" + PATH_START + "))*+"
            + "|(?<=[\\s:;(])" + PATH_START + "(?:" + PATH_PART + ")*+");

    private final String text;
    private final PathRules paths;
    private final UrlRules urls;
    private final Map<String, String> jobTrackers;
    private final PathName nameNode;

    Remap(String text, PathRules paths, UrlRules urls, Map<String, String> jobTrackers, PathName nameNode) {
        this.text = text;
        this.paths = paths;
        this.urls = urls;
        this.jobTrackers = jobTrackers;
        this.nameNode = nameNode;
    }

    /** Reads the file that the settings name, if any. A relative name starts in the directory. */
    public static Remap of(Settings settings, Path directory) {
        return settings.text(SETTING)
                .map(directory::resolve)
                .map(RemapFile::read)
                .orElse(NONE);
    }

    /** The installation's own replacements. Only these may take a password that the installation keeps to a new host. */
    public static Remap ofInstallation(Settings settings) {
        return of(settings.installed(), Path.of(""));
    }

    /** These replacements where paths without a scheme are written for this file system. */
    public Remap on(String defaultFileSystem) {
        return new Remap(
                text,
                paths,
                urls,
                jobTrackers,
                PathName.parse(defaultFileSystem).orElse(nameNode).root());
    }

    public boolean isEmpty() {
        return paths.rules().isEmpty() && urls.rules().isEmpty() && jobTrackers.isEmpty();
    }

    /** A JDBC URL, of a database or of Hive. */
    public String url(String written) {
        return urls.apply(written);
    }

    /** An absolute path, which lies on the name node unless it says otherwise. A relative one stays as it is. */
    public String path(String written) {
        return path(written, nameNode);
    }

    /** As {@link #path}, for a path that lies on local disk unless it says otherwise. */
    public String localPath(String written) {
        return path(written, PathName.LOCAL_DISK);
    }

    /**
     * Text for a program, such as an argument or a variable's value, with the URLs and paths in it replaced. Only the
     * program knows where a path without a scheme lies, so such a path needs a FROM without one.
     */
    public String inText(String written) {
        return isEmpty()
                ? written
                : NAME_IN_TEXT.matcher(written).replaceAll(found -> Matcher.quoteReplacement(name(found.group())));
    }

    /** What {@link #inText} replaces. */
    public List<Replacement> replacementsIn(String written) {
        return NAME_IN_TEXT
                .matcher(written)
                .results()
                .map(found -> new Replacement(found.group(), name(found.group())))
                .filter(Replacement::changes)
                .toList();
    }

    /** The resource manager to use, or {@code local} for none. A name node on local disk has none. */
    public String jobTracker(String written) {
        return isNameNodeOnLocalDisk()
                ? RemapFile.LOCAL
                : jobTrackers.getOrDefault(RemapFile.hostAndPort(written), written);
    }

    /** The name node as it is written, if its root has moved. */
    public Optional<String> movedNameNode() {
        return paths.apply(nameNode).map(any -> nameNode.toString());
    }

    public boolean isNameNodeOnLocalDisk() {
        return paths.apply(nameNode)
                .filter(root -> root.scheme().equals("file"))
                .isPresent();
    }

    /** The file system that takes the name node's place, if its root has moved. */
    public Optional<String> newFileSystem() {
        return paths.apply(nameNode).map(root -> root.root().toString());
    }

    /** The paths that are replaced by this one. */
    public List<String> formerNames(String path) {
        return PathName.parse(path).stream()
                .flatMap(name -> paths.sourcesOf(name, nameNode).stream())
                .map(PathName::toString)
                .toList();
    }

    /** The prefixes of URLs and of paths that move, the latter with their file systems. */
    public List<Replacement> prefixes() {
        return Stream.concat(urls.rules().stream(), paths.prefixes(nameNode))
                .filter(Replacement::changes)
                .distinct()
                .toList();
    }

    public void concealPasswords(SecretMasker masker) {
        for (Replacement rule : urls.rules()) {
            masker.concealIn(rule.from());
            masker.concealIn(rule.to());
        }
    }

    /**
     * The file for a program that was given replaced names and may pass them on to Ladle. Where one of those is a FROM
     * as well, a line keeps it as it is.
     */
    public String fileFor(List<Replacement> given) {
        StringBuilder file = new StringBuilder(text).append('\n');
        Set<String> kept =
                given.stream().map(Replacement::to).filter(this::moves).collect(Collectors.toSet());
        kept.forEach(name -> file.append(RemapFile.keeping(name)));
        return file.toString();
    }

    /**
     * What a program has printed, fit for a definition. A replaced name that the program was given, and that would be
     * replaced a second time, is put back as it was written. So are the names below it.
     */
    public String asWritten(String printed, List<Replacement> given) {
        Map<String, String> written = new HashMap<>();
        Stream.concat(given.stream(), movedNameNode().map(root -> new Replacement(root, path(root))).stream())
                .filter(name -> moves(name.to()))
                .forEach(name -> written.putIfAbsent(RemapFile.fixedPart(name.to()), RemapFile.fixedPart(name.from())));
        if (written.isEmpty()) {
            return printed;
        }
        String names = written.keySet().stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?<![\\w./-])(?:", ")(?![^/\\s,;:'\")?])"));
        return Pattern.compile(names)
                .matcher(printed)
                .replaceAll(found -> Matcher.quoteReplacement(written.getOrDefault(found.group(), found.group())));
    }

    private boolean moves(String name) {
        return !name.equals(name.startsWith("jdbc:") ? url(name) : path(name));
    }

    private String name(String written) {
        return written.startsWith("jdbc:")
                ? url(written)
                : path(written, written.startsWith("/") ? PathName.NO_FILE_SYSTEM : nameNode);
    }

    private String path(String written, PathName base) {
        PathName given = PathName.parse(written).orElse(null);
        if (given == null) {
            return written;
        }
        PathName path = given.qualified(base);
        return paths.apply(path)
                .filter(moved -> !moved.equals(path))
                .map(moved -> !given.hasScheme() && moved.root().equals(base) ? moved.on(given) : moved)
                .map(moved ->
                        moved + (written.endsWith("/") && !moved.toString().endsWith("/") ? "/" : ""))
                .orElse(written);
    }
}
