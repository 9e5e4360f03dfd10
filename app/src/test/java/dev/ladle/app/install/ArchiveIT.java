package dev.ladle.app.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.testing.Eventually;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked read-only at a path with spaces, in the hands of an ordinary user who has no Maven. */
class ArchiveIT {
    private static final String TOP = "ladle-" + System.getProperty("test.version");
    private static final String FROM_CLASS_ARCHIVE = "dev.ladle.app.Main source: shared objects file";

    @TempDir
    static Path directory;

    private static Path install;
    private static Path home;
    private static Shell user;

    @BeforeAll
    static void unpack() throws IOException {
        install = directory.resolve("my programs").resolve(TOP);
        home = directory.resolve("home");
        boolean root = Files.getAttribute(directory, "unix:uid").equals(0);
        Shell.in(directory)
                .run("""
                        umask 022
                        mkdir 'my programs' home path links
                        tar -xzf "$1" -C 'my programs'
                        chmod -R a-w 'my programs'
                        chmod 755 .
                        ((UID)) || chown nobody home
                        for tool in bash cat chmod cksum cp find flock ln mkdir mv readlink dirname rm stat; do
                          ln -s "$(type -P $tool)" path/
                        done
                        ln -s "$2/bin/ladle" "$2/bin/sqoop-version" links/
                        """, Path.of("target", TOP + ".tar.gz").toAbsolutePath(), install)
                .succeeded();
        user = new Shell(
                install,
                directory,
                root ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups") : List.of(),
                Map.of(
                        "HOME",
                        home.toString(),
                        "PATH",
                        directory.resolve("links") + ":" + directory.resolve("path"),
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "LADLE_SERVER_PORT",
                        "0"));
    }

    @AfterAll
    static void allowRemoval() throws IOException {
        Shell.in(directory).run("chmod -R u+w .").succeeded();
    }

    /** A line's comment says if it is meant to fail. */
    @Test
    void theReadmesCommandsWork() throws Exception {
        List<String> commands = Files.readAllLines(install.resolve("README.md")).stream()
                .filter(line -> line.startsWith("bin/"))
                .toList();
        assertThat(commands).hasSizeGreaterThan(5);
        for (String command : commands) {
            if (command.startsWith("bin/ladle server")) {
                assertServes(user.start("exec " + command));
            } else {
                Bin.Result result = user.run(command);
                assertThat(result.exitCode())
                        .as("%s%n%s", command, result.err())
                        .isEqualTo(command.matches(".*# .*fails.*") ? 1 : 0);
                assertThat(result.err()).doesNotContain("WARN", "SLF4J", "\tat ");
            }
        }
        assertThat(user.run("bin/ladle runs").out()).contains("SUCCEEDED").doesNotContain("KILLED");
    }

    @Test
    void aLinkStartsItFromAPrivateClassArchive() throws IOException {
        assertThat(user.with("LADLE_OPTS", "-Xlog:class+load")
                        .run("sqoop-version")
                        .succeeded()
                        .out())
                .contains(FROM_CLASS_ARCHIVE, "Sqoop 1.4.7");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve(".cache/ladle"))))
                .isEqualTo("rwx------");
    }

    @Test
    void aClassArchiveThatOthersCouldReplaceIsNotUsed() throws IOException {
        user.run("ladle --version; mkdir -m 777 ~/open; cp -a ~/.cache/ladle ~/open/")
                .succeeded();

        assertThat(user.with("XDG_CACHE_HOME", home.resolve("open"))
                        .with("LADLE_OPTS", "-Xlog:class+load")
                        .run("ladle --version")
                        .succeeded()
                        .out())
                .contains("dev.ladle.app.Main source: file:");
    }

    @Test
    void aFirstStartThatIsInterruptedDoesNotBlockTheNext() throws IOException {
        Shell halting = withJavaThatArchivesNothing("halting");

        assertThat(halting.with("INTERRUPT", "yes").run("sqoop-version").exitCode())
                .isEqualTo(143);

        assertThat(halting.run("sqoop-version").succeeded().out()).contains("Sqoop 1.4.7");
    }

    @Test
    void anotherInstallationLosesItsOldClassArchiveButNotTheLinkToItsJars() throws IOException {
        Path other = home.resolve("swept/ladle/classes-1");
        user.run("umask 077; mkdir -p \"$1\"; : >\"$1/archive.jsa\"; ln -s \"$PWD/lib\" \"$1/lib\"", other)
                .succeeded();
        for (Path old : List.of(other.resolve("archive.jsa"), other)) {
            Files.setLastModifiedTime(old, FileTime.fromMillis(0));
        }

        withJavaThatArchivesNothing("sweeping")
                .with("XDG_CACHE_HOME", home.resolve("swept"))
                .run("sqoop-version")
                .succeeded();

        assertThat(other.toFile().list()).containsExactly("lib");
    }

    /** On a machine with one JDK, that is the one that runs this test. */
    @Test
    void theNewestJavaAtHandRunsItWithoutAWarning() throws IOException {
        Shell newest = user.with("JAVA_HOME", newestJava()).with("LADLE_HOME", home.resolve("newest"));

        Bin.Result run = newest.run("ladle run examples/workflows/quickstart").succeeded();
        assertThat(run.out()).containsPattern("export +sqoop +OK +\\S+ s +3\n");
        assertThat(run.err().lines()).allMatch(line -> line.matches("(workflow |take-orders: |import: |export: ).*"));

        Bin.Result parquet = newest.with("LADLE_OPTS", "-Xlog:class+load")
                .run("ladle sqoop import --connect jdbc:h2:$LADLE_HOME/quickstart/shop --table orders"
                        + " --as-parquetfile --compression-codec zstd --target-dir ~/parquet")
                .succeeded();
        assertThat(parquet.out()).contains(FROM_CLASS_ARCHIVE);
        assertThat(parquet.err()).isEqualTo("Retrieved 3 records.\n");
    }

    @Test
    void anOldJavaIsRefusedByName() throws IOException {
        user.run("mkdir -p ~/java8/bin; echo \"$1\" >~/java8/bin/java; chmod +x ~/java8/bin/java", """
                        #!/bin/sh
                        echo 'openjdk version "1.8.0_392"' >&2
                        """)
                .succeeded();

        assertThat(user.with("JAVA_HOME", home.resolve("java8"))
                        .run("ladle runs")
                        .failed()
                        .err())
                .endsWith("/bin/java is Java 8; set JAVA_HOME to Java 17 or newer\n");
    }

    @Test
    void theNoticesNameExactlyTheLibrariesThatItHolds() throws IOException {
        List<String> named = Pattern.compile("(?m)^ +\\(.+\\) .*\\([\\w.-]+:([\\w.-]+):[\\w.-]+ - .*\\)$")
                .matcher(Files.readString(install.resolve("licenses/THIRD-PARTY.txt")))
                .results()
                .map(line -> line.group(1) + ".jar")
                .toList();
        List<String> noticed = Files.readAllLines(install.resolve("NOTICE")).stream()
                .filter(line -> line.matches("\\S+\\.jar"))
                .toList();
        List<String> jars = user.run("find lib -type f -printf '%P\\n'")
                .out()
                .lines()
                .map(jar -> jar.replace("-shaded-protobuf.jar", ".jar")) // The list names no classifiers.
                .toList();

        assertThat(noticed).contains("mariadb-java-client.jar").isSubsetOf(jars);
        assertThat(jars).containsAll(named);
        assertThat(jars).allMatch(jar -> jar.startsWith("ladle-") || named.contains(jar) || noticed.contains(jar));
        assertThat(install.resolve("LICENSE")).content().contains("Apache License");
        assertThat(install.resolve("licenses/LGPL-2.1.txt")).content().contains("LESSER GENERAL PUBLIC LICENSE");
        assertThat(install.getParent().toFile().list()).containsExactly(TOP);
    }

    /** With {@code INTERRUPT} set, it also stops the script that asks it for a class archive. */
    private static Shell withJavaThatArchivesNothing(String name) throws IOException {
        user.run("mkdir -p ~/$1/bin; echo \"$2\" >~/$1/bin/java; chmod +x ~/$1/bin/java", name, """
                        #!/bin/sh
                        case $1 in -XX:ArchiveClassesAtExit=*) [ -z "$INTERRUPT" ] || kill $PPID; exit 1 ;; esac
                        exec "$REAL_JAVA_HOME/bin/java" "$@"
                        """)
                .succeeded();
        return user.with("JAVA_HOME", home.resolve(name)).with("REAL_JAVA_HOME", System.getProperty("java.home"));
    }

    private static void assertServes(Bin.Started server) throws Exception {
        try {
            Eventually.holds(
                    "the server listens",
                    () -> Files.readString(server.out()).endsWith("\n")
                            || !server.process().isAlive());
            String said = Files.readString(server.out()).strip();
            assertThat(said).as(server.errSoFar()).startsWith("Listening on ");
            HttpRequest health = HttpRequest.newBuilder(URI.create(said.replace("Listening on ", "") + "/health"))
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(health, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("UP");
        } finally {
            server.process().destroy();
            server.await();
        }
    }

    private static String newestJava() throws IOException {
        return Shell.in(directory)
                .run("""
                        for java in "$1"/bin/java /usr/lib/jvm/*/bin/java; do
                          "$java" --version 2>/dev/null | awk -v home="${java%/bin/java}" 'NR == 1 { print $2, home }'
                        done | sort -V | tail -n 1 | cut -d ' ' -f 2-
                        """, System.getProperty("java.home"))
                .succeeded()
                .out()
                .strip();
    }
}
