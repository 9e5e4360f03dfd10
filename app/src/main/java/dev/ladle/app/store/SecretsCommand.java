package dev.ladle.app.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.SavedJobName;
import java.io.Console;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "secrets",
        description = "List or change the recorded passwords, or replace the key. No password is ever shown.",
        footer = {"  ladle secrets", "  ladle secrets set orders < new-password.txt", "  ladle secrets rotate"})
public final class SecretsCommand extends MetastoreSubcommand implements Runnable {
    private static final String NAME = "A saved job's name, or a name from the list.";
    private static final int LONGEST_PASSWORD = 64 * 1024;

    @Override
    public void run() {
        list();
    }

    @Command(name = "list", description = "List the names of the recorded passwords.")
    void list() {
        List<String> names = recorded();
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        names.forEach(name -> list.addObject().put("name", name));
        print(list, () -> names.forEach(this::println));
        if (names.isEmpty()) {
            remark("No password is recorded.");
        }
    }

    @Command(name = "set", description = "Record a saved job's password, from the terminal or standard input.")
    void set(@Parameters(paramLabel = "NAME", description = NAME) String given) throws IOException {
        String name = known(given, jobKeys(), "saved job", "sqoop job --list");
        jobs().secrets().set(name, password(name));
        ladle().audit("set", "password of " + name, "");
        remark("Recorded the password of " + name + ".");
    }

    @Command(name = "delete", description = "Forget a recorded password.")
    void delete(@Parameters(paramLabel = "NAME", description = NAME) String given) {
        String name = known(given, recorded(), "recorded password", "secrets");
        jobs().secrets().delete(name);
        ladle().audit("delete", "password of " + name, "");
    }

    @Command(name = "rotate", description = "Replace the key that protects what the metastore holds encrypted.")
    void rotate(
            @Option(names = "--job-store", description = "Replace the key of the job store in Cassandra instead.")
                    boolean jobStore) {
        if (jobStore) {
            jobs().rotateKey();
            ladle().audit("rotate", "key of the job store", "");
            remark("The job store's key is replaced. Every other home that uses the store needs the new one now.");
            return;
        }
        ladle().metastore().rotateKey();
        ladle().audit("rotate", "key of the metastore", "");
        remark("The key is replaced. Earlier backups still need the key that they were made under.");
        noteShared("have a key of their own, which 'ladle secrets rotate --job-store' replaces.");
    }

    /** A job of the default group may be named without its prefix. */
    private static String known(String given, Collection<String> names, String kind, String command) {
        return Stream.of(given, new SavedJobName("", given).key())
                .filter(names::contains)
                .findFirst()
                .orElseThrow(() -> new LadleException(
                        "there is no " + kind + " '" + given + "'. 'ladle " + command + "' lists them"));
    }

    private Set<String> jobKeys() {
        return jobs().all().stream().map(SavedJobName::key).collect(Collectors.toSet());
    }

    /** The store's other secrets are named connections and their numbers. */
    private List<String> recorded() {
        return jobs().secrets().names().stream().filter(jobKeys()::contains).toList();
    }

    /** It is never an argument, which other users and the shell's history would see. */
    @SuppressWarnings("SystemConsoleNull") // On Java 17 there is none without a terminal.
    static String password(String name) throws IOException {
        Console console = System.console();
        char[] typed = console == null ? null : console.readPassword("Password for %s: ", name);
        String password = console == null
                ? new String(System.in.readNBytes(LONGEST_PASSWORD), UTF_8).replaceFirst("\r?\n\\z", "")
                : new String(typed == null ? new char[0] : typed);
        if (password.isEmpty()) {
            throw new LadleException("no password was given. Type it at a terminal, or send it to standard input");
        }
        return password;
    }
}
