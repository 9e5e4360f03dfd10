package dev.ladle.sqoop.api;

import dev.ladle.connector.FlagGroup;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.arguments.FlagToken;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * An import, an export or a run of a saved job. Immutable: each method returns a changed copy. It stands for a sqoop
 * command, and is checked like one when it runs. A value is never read as a flag.
 *
 * @param <T> the kind of request
 */
public abstract sealed class TransferRequest<T extends TransferRequest<T>> {
    /** The words before the settings: a tool, or the start of a {@code job --exec}. */
    private final List<String> head;

    /** The rest of the command, by the start of each word. A later value replaces an earlier one. */
    private final Map<String, String> words;

    private final BiFunction<List<String>, Map<String, String>, T> copier;

    private TransferRequest(
            List<String> head, Map<String, String> words, BiFunction<List<String>, Map<String, String>, T> copier) {
        this.copier = copier;
        this.head = head;
        this.words = words;
    }

    public static Import importTable(DatabaseLogin source, String table) {
        return new Import(List.of("import"), Map.of()).login(source).flag("table", table);
    }

    /** The query holds {@code $CONDITIONS}, where each reader's range of rows goes. */
    public static Import importQuery(DatabaseLogin source, String sql) {
        return new Import(List.of("import"), Map.of()).login(source).flag("query", sql);
    }

    public static Import importAllTables(DatabaseLogin source) {
        return new Import(List.of("import-all-tables"), Map.of()).login(source);
    }

    public static Export export(DatabaseLogin target, String table) {
        return new Export(List.of("export"), Map.of()).login(target).flag("table", table);
    }

    /** Runs a saved job from its cursor. Flags and settings that are added here apply to this run only. */
    public static Job savedJob(String name) {
        return new Job(List.of("job", word("exec", name), "--"), Map.of());
    }

    /** Adds any flag of the command line that takes a value. Its name has no dashes, as in {@code hive-table}. */
    public T flag(String name, String value) {
        return with(word(name), word(name, value));
    }

    /** Adds any flag that takes no value, such as {@code hive-import}. */
    public T flag(String name) {
        return with(word(name), word(name));
    }

    /** Sets a setting for this transfer, as {@code -D} does. */
    public T setting(String name, String value) {
        if (name.contains("=")) {
            throw new LadleException("The name of a setting cannot hold =");
        }
        return with("-D" + name, "-D\"" + name + "=" + value + "\"");
    }

    /** The table's columns, in the order of the files' fields. */
    public T columns(String... names) {
        return list("columns", names);
    }

    public T schema(String name) {
        return flag("schema", name);
    }

    /** An SQL condition: on the rows to import, or on those that an export with {@link #replaceRows} deletes. */
    public T where(String sql) {
        return flag("where", sql);
    }

    /** Deletes the target table's rows and loads the new ones, in one transaction. */
    public T replaceRows() {
        return flag("replace-rows");
    }

    /** Shows the names of the flags and settings, and no value. */
    @Override
    public String toString() {
        return tool() + " " + new TreeSet<>(words.keySet());
    }

    String tool() {
        return head.get(0);
    }

    /** The arguments of the sqoop command: its settings, then its flags, then the flags that follow a lone --. */
    List<String> arguments() {
        List<String> arguments = new ArrayList<>(head);
        List<String> trailing = new ArrayList<>(List.of("--"));
        for (String word : new TreeMap<>(words).values()) {
            if (word.startsWith("-D")) {
                arguments.add(1, word);
            } else if (FlagToken.of(word)
                    .filter(token -> token.flag().group().equals(FlagGroup.TRAILING))
                    .isPresent()) {
                trailing.add(word);
            } else {
                arguments.add(word);
            }
        }
        return Stream.concat(arguments.stream(), trailing.stream()).toList();
    }

    T login(DatabaseLogin login) {
        Map<String, String> changed = new HashMap<>(words);
        login.flags().forEach((name, value) -> changed.put(word(name), word(name, value)));
        return copier.apply(head, changed);
    }

    T list(String name, String... items) {
        if (Stream.of(items).anyMatch(item -> item.contains(","))) {
            throw new LadleException("A name in --" + name + " cannot hold a comma. Give each name on its own");
        }
        return flag(name, String.join(",", items));
    }

    T forTool(String tool) {
        return copier.apply(List.of(tool), words);
    }

    T without(Stream<String> names) {
        Map<String, String> changed = new HashMap<>(words);
        names.map(TransferRequest::word).forEach(changed::remove);
        return copier.apply(head, changed);
    }

    /** The parser strips one pair of quotes, so adding a pair keeps every value as it is. */
    static String word(String flag, String value) {
        return word(flag) + "=\"" + Objects.requireNonNull(value, flag) + "\"";
    }

    private static String word(String flag) {
        if (!flag.matches("[a-z][\\w-]*")) {
            throw new LadleException("Give a flag's name alone and without dashes, as in flag(\"hive-table\", \"t\")");
        }
        return "--" + flag;
    }

    private T with(String key, String word) {
        return copier.apply(head, DatabaseLogin.put(words, key, word));
    }

    /** The built-in file formats. The setting {@code ladle.format} chooses one from another jar. */
    public enum Format {
        TEXT("as-textfile"),
        AVRO("as-avrodatafile"),
        PARQUET("as-parquetfile"),
        SEQUENCE_FILE("as-sequencefile");

        private final String flag;

        Format(String flag) {
            this.flag = flag;
        }
    }

    /** Which rows an incremental import takes. */
    public enum Incremental {
        /** New rows. */
        APPEND,
        /** New and changed rows. */
        LAST_MODIFIED
    }

    /** Copies rows out of a database. */
    public static final class Import extends TransferRequest<Import> {
        private Import(List<String> head, Map<String, String> words) {
            super(head, words, Import::new);
        }

        /** The directory to write, as a path or URI. For all tables, the one that gets a directory for each. */
        public Import toDirectory(String directory) {
            return flag(tool().equals("import-all-tables") ? "warehouse-dir" : "target-dir", directory);
        }

        /** Writes into a table of another database, which a saved connection reaches. */
        public Import toTable(String connection, String table) {
            return flag("target-connection", connection).flag("target-table", table);
        }

        public Import createTargetTable() {
            return flag("create-target-table");
        }

        /** Replaces the directory, once the new data is whole. */
        public Import replaceDirectory() {
            return flag("delete-target-dir");
        }

        public Import format(Format format) {
            return without(Stream.of(Format.values()).map(other -> other.flag)).flag(format.flag);
        }

        /** Divides the rows among the readers by this column, instead of the primary key. */
        public Import splitBy(String column) {
            return flag("split-by", column);
        }

        public Import readers(int count) {
            return flag("num-mappers", Integer.toString(count));
        }

        public Import incremental(Incremental mode, String checkColumn) {
            return flag("incremental", mode == Incremental.APPEND ? "append" : "lastmodified")
                    .flag("check-column", checkColumn);
        }

        /** Where an incremental import starts before it has a cursor. */
        public Import lastValue(String value) {
            return flag("last-value", value);
        }

        /** A newer row replaces the older one that has the same values in these columns. */
        public Import mergeKey(String... columns) {
            return list("merge-key", columns);
        }

        /** Runs a connector's own tool, such as {@code cql-import}. */
        public Import tool(String name) {
            return forTool(name);
        }
    }

    /** Loads rows into a table, all or nothing. */
    public static final class Export extends TransferRequest<Export> {
        private Export(List<String> head, Map<String, String> words) {
            super(head, words, Export::new);
        }

        /** The directory, file or glob to load, as a path or URI. */
        public Export fromDirectory(String directory) {
            return flag("export-dir", directory);
        }

        /** Updates the rows that match on these columns, and inserts none. */
        public Export update(String... keyColumns) {
            return list("update-key", keyColumns).flag("update-mode", "updateonly");
        }

        /** Updates the rows that match on these columns, and inserts the other records. */
        public Export upsert(String... keyColumns) {
            return list("update-key", keyColumns).flag("update-mode", "allowinsert");
        }

        /** Runs a connector's own tool, such as {@code cql-export}. */
        public Export tool(String name) {
            return forTool(name);
        }
    }

    /** One run of a saved job. */
    public static final class Job extends TransferRequest<Job> {
        private Job(List<String> head, Map<String, String> words) {
            super(head, words, Job::new);
        }
    }
}
