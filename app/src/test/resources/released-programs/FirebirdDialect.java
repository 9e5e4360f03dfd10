import dev.ladle.transfer.database.Dialect;
import dev.ladle.transfer.database.Syntax;

// From docs/databases.md of 0.1.0. Never edit it.
public final class FirebirdDialect implements Dialect {
    public String name() { return "firebird"; }

    public boolean serves(String url) { return url.startsWith("jdbc:firebird"); }

    public Syntax syntax() {
        return new Syntax() {
            public String wallClock() { return "LOCALTIMESTAMP"; }
        };
    }
}
