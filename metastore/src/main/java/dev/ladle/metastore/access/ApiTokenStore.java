package dev.ladle.metastore.access;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import java.time.Instant;
import java.util.List;

/** The named tokens. Each method is one transaction, or joins the caller's. */
public record ApiTokenStore(Metastore metastore) {

    /** Returns false if the name is taken. */
    public boolean add(StoredToken token) {
        String sql = "INSERT INTO access_token (name, token_role, hash, created) VALUES (?, ?, ?, ?)";
        return metastore.transaction(
                session -> all().stream().map(StoredToken::name).noneMatch(token.name()::equals)
                        && session.execute(sql, token.name(), token.role().name(), token.hash(), utc(token.created()))
                                == 1);
    }

    /** By name. */
    public List<StoredToken> all() {
        return metastore.rows(
                row -> new StoredToken(
                        row.getString("name"),
                        TokenRole.valueOf(row.getString("token_role")),
                        row.getString("hash"),
                        time(row, "created").orElseThrow()),
                "SELECT * FROM access_token ORDER BY name");
    }

    /** Returns false if there is no such token. */
    public boolean delete(String name) {
        return metastore.execute("DELETE FROM access_token WHERE name = ?", name) == 1;
    }

    /**
     * A named token. The token itself is kept nowhere.
     *
     * @param hash its SHA-256, in hexadecimal
     */
    public record StoredToken(String name, TokenRole role, String hash, Instant created) {}
}
