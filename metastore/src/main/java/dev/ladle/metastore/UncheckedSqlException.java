package dev.ladle.metastore;

import java.sql.SQLException;

/** Carries a database's failure through a transaction's work. The metastore then reports it in its own words. */
final class UncheckedSqlException extends RuntimeException {
    UncheckedSqlException(SQLException cause) {
        super(cause);
    }
}
