package dev.ladle.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.settings.SettingNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual to the code. Sqoop's flag tables have a test in that module. */
class ManualTest {
    private static final List<String> KEYS_IN_SQOOPS_METASTORE =
            List.of("sqoop.tool", "sqoop.job.info.table", "sqoop.hsqldb.job.info.table");
    private static final Path DOCS = Bin.PROJECT.resolve("docs");
    private static final Pattern READS_SETTINGS = Pattern.compile("[sS]ettings(\\(\\))?\\s*\\.(text|flag|number)\\(");

    @Test
    void theTablesOfSettingsListLadlesOwnAndNoOthers() throws IOException {
        Set<String> listed = new TreeSet<>();
        for (Path page : pages()) {
            listed.addAll(settingsIn(page));
        }

        assertThat(listed)
                .filteredOn(name -> name.startsWith("ladle.") && !name.endsWith("*"))
                .containsExactlyInAnyOrderElementsOf(SettingNames.ALL);
    }

    @Test
    void theSettingsPageLeadsToEverySettingThatTheCodeReads() throws IOException {
        List<String> listed = settingsIn(DOCS.resolve("settings.md"));
        List<String> read = mainSources().stream()
                .filter(source -> READS_SETTINGS.matcher(source).find())
                .flatMap(source -> found("\"((?:ladle|sqoop)\\.[\\w.-]*\\w)\"", source))
                .filter(name -> !KEYS_IN_SQOOPS_METASTORE.contains(name))
                .toList();

        assertThat(read).filteredOn(name -> name.startsWith("ladle.")).isSubsetOf(SettingNames.ALL);
        assertThat(Stream.concat(read.stream(), SettingNames.ALL.stream()))
                .allMatch(name -> listed.stream()
                        .anyMatch(row -> row.endsWith("*") ? name.startsWith(row.replace("*", "")) : row.equals(name)));
    }

    @Test
    void theCodeReadsEverySettingThatItNames() throws IOException {
        String code = String.join("\n", mainSources());

        assertThat(SettingNames.ALL).allMatch(name -> code.contains('"' + name + '"'));
    }

    @Test
    void everyLinkLeadsToAPageAndHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (String link : found("\\]\\((?!https?:)([^) ]+)\\)", Files.readString(page))
                    .toList()) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                if (!Files.exists(target)
                        || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
                    broken.add(page.getFileName() + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLinksEveryPage() throws IOException {
        assertThat(Files.readString(Bin.PROJECT.resolve("README.md")))
                .contains(DOCS.toFile().list());
    }

    /** The first cells of the tables headed "Setting". A name that starts with a dot shortens the one before it. */
    private static List<String> settingsIn(Path page) throws IOException {
        return found("(?m)^\\| Setting .*\n((?:\\|.*\n)+)", Files.readString(page))
                .flatMap(table -> found("(?m)^\\|([^|]*)", table))
                .flatMap(cell -> {
                    List<String> names = found("`([^`]+)`", cell).toList();
                    return names.stream()
                            .map(name -> name.startsWith(".") ? names.get(0).replaceFirst("\\.[^.]*$", name) : name);
                })
                .toList();
    }

    private static List<String> anchors(Path page) throws IOException {
        return found("(?m)^#+ (.*)", Files.readString(page))
                .map(title -> title.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(DOCS)) {
            return Stream.concat(Stream.of(Bin.PROJECT.resolve("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static List<String> mainSources() throws IOException {
        List<String> sources = new ArrayList<>();
        String pom = Files.readString(Bin.PROJECT.resolve("pom.xml"));
        for (String module : found("<module>(?!testing)(.*)</module>", pom).toList()) {
            try (Stream<Path> files = Files.walk(Bin.PROJECT.resolve(module).resolve("src/main"))) {
                for (Path file : files.filter(path -> path.toString().matches(".*(?<!SettingNames)\\.java"))
                        .toList()) {
                    sources.add(Files.readString(file));
                }
            }
        }
        return sources;
    }

    private static Stream<String> found(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
    }
}
