package dev.ladle.connector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first word of a command line. The constants are the standard tools, and a connector may add its own. Two tools
 * with one name are equal.
 *
 * @param example what follows the name in the example that help shows
 */
public record Tool(String name, Kind kind, String summary, String example) implements FlagGroup.Scope {
    /** The start of most examples. */
    public static final String LOGIN = "--connect jdbc:postgresql://db/shop --username etl -P";

    public static final Tool IMPORT = new Tool(
            "import",
            Kind.IMPORTS,
            "Copy a table or a query's result to files",
            LOGIN + " --table orders --target-dir landing/orders");
    public static final Tool IMPORT_ALL_TABLES =
            other("import-all-tables", "Copy every table of a database to files", LOGIN + " --warehouse-dir landing");
    public static final Tool EXPORT = new Tool(
            "export",
            Kind.EXPORTS,
            "Load files into a table, all or nothing",
            LOGIN + " --table totals --export-dir reports/totals");
    public static final Tool EVAL = other(
            "eval", "Run one SQL statement and print its result", LOGIN + " --query 'SELECT count(*) FROM orders'");
    public static final Tool JOB = other(
            "job",
            "Save a command under a name, and run it from where it last stopped",
            "--create orders -- import " + LOGIN + " --table orders --incremental append --check-column id");
    public static final Tool MERGE = other(
            "merge",
            "Combine two imports, keeping the newer record for each key",
            "--new-data new --onto old --target-dir merged --merge-key id");
    public static final Tool COMPACT =
            other("compact", "Join an import's small files, in one commit (Ladle only)", "--target-dir landing/orders");
    public static final Tool CODEGEN = other(
            "codegen",
            "Write a Java class for a table's records, and a jar of it",
            LOGIN + " --table orders --bindir classes");
    public static final Tool LIST_DATABASES = other("list-databases", "Print the names of a server's databases", LOGIN);
    public static final Tool LIST_TABLES = other("list-tables", "Print the names of a database's tables", LOGIN);
    public static final Tool METASTORE =
            other("metastore", "Say where saved jobs are kept; sharing them needs no server", "");
    public static final Tool HELP = other("help", "Describe the tools, or one tool's flags", "import");
    public static final Tool VERSION =
            other("version", "Print the Sqoop version that Ladle stands in for, and its own", "");

    /** What a tool does, which decides the standard flags that a connector's tool takes. */
    public enum Kind implements FlagGroup.Scope {
        /** Copies one table or query out of a database. */
        IMPORTS,
        /** Loads rows into one table of a database. */
        EXPORTS,
        /** Creates an empty destination with the columns of a database's table. */
        CREATES_TABLE,
        OTHER;

        @Override
        public boolean includes(Tool tool) {
            return tool.kind == this;
        }
    }

    /** The constants, in their order here. */
    public static List<Tool> standard() {
        return Flag.constantsOf(Tool.class, Tool.class);
    }

    private static Tool other(String name, String summary, String example) {
        return new Tool(name, Kind.OTHER, summary, example);
    }

    /** Lets a tool stand beside whole kinds in the list of the tools that take a flag. */
    @Override
    public boolean includes(Tool tool) {
        return equals(tool);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tool tool && name.equals(tool.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
