package dev.ladle.transfer.row;

/**
 * A column as files need to know it.
 *
 * @param sqlType the {@link java.sql.Types} number that Sqoop records for it
 * @param typeName the database's name for the type
 * @param precision digits or characters; 0 when there is no declared limit
 * @param scale digits after the point
 */
public record Column(String name, Kind kind, int sqlType, String typeName, int precision, int scale, boolean nullable) {
    private static final String IMPOSSIBLE_DAYS = " (with impossible days)";

    /** This column, for which a reader passes on days such as 30 February. MySQL can store those. */
    public Column withImpossibleDays() {
        return new Column(name, kind, sqlType, typeName + IMPOSSIBLE_DAYS, precision, scale, nullable);
    }

    public boolean takesImpossibleDays() {
        return typeName.endsWith(IMPOSSIBLE_DAYS);
    }
}
