package dev.ladle.testing.vendors;

import java.sql.Types;
import java.util.Optional;

/** A database and driver that tests have no server for, and how H2 stands in for them. */
public enum Vendor {
    ORACLE("jdbc:oracle:thin:@//unreached.invalid/"),
    SQL_SERVER("jdbc:sqlserver://unreached.invalid;databaseName="),
    /** SQL Server through jTDS. */
    JTDS("jdbc:jtds:sqlserver://unreached.invalid/");

    private final String urlPrefix;

    Vendor(String urlPrefix) {
        this.urlPrefix = urlPrefix;
    }

    /** Why the vendor's grammar refuses a statement, if it does. */
    public Optional<String> problem(String sql) {
        return (this == ORACLE ? new OracleGrammar() : new SqlServerGrammar()).problem(sql);
    }

    String url(String database) {
        return urlPrefix + database;
    }

    String h2Mode() {
        return this == ORACLE ? "Oracle" : "MSSQLServer";
    }

    /** A statement that has been parsed, with H2's words for those that its compatibility mode lacks. */
    String forH2(String sql) {
        if (this == ORACLE) {
            return sql.replace("ALTER SESSION SET TIME_ZONE =", "SET TIME ZONE")
                    .replace("XMLSERIALIZE(CONTENT ", "CAST(")
                    .replace("SYS_CONTEXT('USERENV', 'SERVER_HOST')", "'host'")
                    .replace("global_name FROM global_name", "CURRENT_CATALOG");
        }
        return sql.replaceFirst("^SET IDENTITY_INSERT .*", "SET @identity_insert = 1")
                .replaceAll(" WITH \\((?:[^()]|\\([^()]*\\))+\\)", "")
                .replace("COUNT_BIG(", "COUNT(")
                .replace("@@SERVERNAME", "'host'")
                .replace("DB_NAME()", "CURRENT_CATALOG")
                .replace("SCHEMA_NAME()", "CURRENT_SCHEMA")
                .replace("CURRENT_TIMESTAMP", "LOCALTIMESTAMP(3)")
                .replace(
                        "SYSUTCDATETIME()",
                        "CAST(FORMATDATETIME(CURRENT_TIMESTAMP, 'yyyy-MM-dd HH:mm:ss.SSS', 'en', 'UTC') AS TIMESTAMP)");
    }

    /** The vendor's type that one of H2's stands for, as the vendor's driver reports it. Absent if they agree. */
    Optional<ReportedType> reported(String h2Type, int scale) {
        return Optional.ofNullable(
                switch (this) {
                    case ORACLE ->
                        switch (h2Type) {
                            case "TIMESTAMP" -> new ReportedType(Types.TIMESTAMP, scale == 0 ? "DATE" : "TIMESTAMP");
                            case "TIMESTAMP WITH TIME ZONE" -> new ReportedType(-101, h2Type);
                            case "REAL" -> new ReportedType(100, "BINARY_FLOAT");
                            case "DOUBLE PRECISION" -> new ReportedType(101, "BINARY_DOUBLE");
                            case "JSON" -> new ReportedType(Types.SQLXML, "XMLTYPE");
                            default -> null;
                        };
                    case SQL_SERVER ->
                        switch (h2Type) {
                            case "TIMESTAMP" -> timestamp(scale, new ReportedType(Types.TIMESTAMP, "datetime2"));
                            case "TIMESTAMP WITH TIME ZONE" -> new ReportedType(-155, "datetimeoffset");
                            case "CHARACTER VARYING" -> new ReportedType(Types.NVARCHAR, "nvarchar");
                            default -> null;
                        };
                    // The server sends the types that are newer than jTDS's protocol as text.
                    case JTDS ->
                        switch (h2Type) {
                            case "TIMESTAMP" -> timestamp(scale, new ReportedType(Types.VARCHAR, "nvarchar"));
                            case "DATE", "TIME", "TIMESTAMP WITH TIME ZONE", "CHARACTER VARYING" ->
                                new ReportedType(Types.VARCHAR, "nvarchar");
                            default -> null;
                        };
                });
    }

    private static ReportedType timestamp(int scale, ReportedType datetime2) {
        return switch (scale) {
            case 0 -> new ReportedType(Types.TIMESTAMP, "smalldatetime");
            case 3 -> new ReportedType(Types.TIMESTAMP, "datetime");
            default -> datetime2;
        };
    }

    record ReportedType(int sqlType, String name) {}
}
