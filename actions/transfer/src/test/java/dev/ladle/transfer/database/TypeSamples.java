package dev.ladle.transfer.database;

import dev.ladle.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A column of each type with awkward values, and how a row must spell them. Each line of a table reads
 * {@code type: literal => spelling; ...}. A lone spelling is its own literal, in quotes.
 */
public record TypeSamples(String type, List<String> literals, List<String> spellings) {
    private static final String POSTGRESQL = """
            smallint: -32768; 32767; 0
            integer: -2147483648; 2147483647
            bigint: -9223372036854775808; 9223372036854775807; 1000000000000000000
            oid: 4294967295; 7
            real: 1.0; 0.1; 1.0E7; -3.4E38; -0.0; NaN; -Infinity; 1.4E-45; 3.1415927
            double precision: 0.1; 1.7976931348623157E308; 4.9E-324; 1.0E-4; -0.0; Infinity
            numeric: 1.5; 0.000001; 0; -0.00012000; 100000000; 10000.0001; NaN; Infinity; -Infinity; 0.00000000000000000001
            numeric(30,5): 1234567890123456789012345.12345; -0.05 => -0.05000; 0 => 0.00000
            numeric(4,0): 1999; -1
            numeric(2,-3): 12000; 0
            money: 1234.56; -92233720368547758.08; 0.00
            boolean: true; false
            bit(1): B'1' => true; B'0' => false
            bit(4): 1010; 0000
            varbit: 1; 00110
            char(5): 'ab' => ab   ; 雪だるま。
            varchar(9): it's; a\\b; 😀 Ünï; '' =>\s
            text: E'a\\tb' => a\tb; "so"; \\N; \\.; null; why?
            name: birds; Birds
            "char": a; Z
            bytea: '\\x00ff5c0a' => 00ff5c0a; '\\x' =>\s
            date: 2024-02-29; 1582-10-10; 0001-01-01; 0044-03-15 BC; 0001-12-31 BC; 5874897-12-31; infinity; -infinity
            time: 00:00:00; 24:00:00; 01:02:03.456789; 23:59:59.05
            timetz: 01:02:03.5+05:30; 23:00:00-08
            timestamp: 2024-03-10 02:30:00.0; 1969-12-31 23:59:59.000001; 0044-03-15 12:00:00.0 BC; 294276-12-31 23:59:59.999999; infinity; -infinity
            timestamp(3): 2024-02-29 13:14:15.12; 1900-01-01 00:00:00.5
            timestamptz: '2024-11-03 05:30+00' => 2024-11-03 05:30:00.0; '2024-11-03 01:30-05' => 2024-11-03 06:30:00.0; '0044-03-15 12:00:00.25+00 BC' => 0044-03-15 12:00:00.25 BC; infinity
            interval: 1 day 02:03:04; -1 years -2 mons +3 days -04:05:06.789
            uuid: 00000000-0000-4000-8000-00000000002a; ffffffff-0000-4000-8000-00000000002a
            json: {"b":  1, "a": [true]}; null
            jsonb: {"a": [true], "b": 1}; "x"
            xml: <a b="1">é</a>
            inet: 192.0.2.1; 192.0.2.1/24; 2001:db8::1
            cidr: 192.0.2.0/24
            macaddr: 08:00:2b:01:02:03
            int[]: {1,2}; {}; {{1,NULL},{3,4}}
            text[]: {"a,b","\\\\",NULL}
            int4range: [1,5); empty
            point: (1.5,-2)
            tsvector: '''a'' ''b''' => 'a' 'b'
            pg_lsn: 16/B374D848
            mood: sad; glad
            pair: (,); (1,"a b")
            positive: 1.50; 20.00
            """;

    private static final String MYSQL_AND_MARIADB = """
            tinyint: -128; 127
            tinyint unsigned: 255; 0
            tinyint(1): 1 => true; 0 => false; 4; -5
            tinyint(1) unsigned: 1; 200
            smallint unsigned: 65535; 3
            mediumint: -8388608; 8388607
            int: -2147483648; 2147483647
            int unsigned: 4294967295; 0
            int(6) zerofill: 42; 0
            bigint: -9223372036854775808; 9223372036854775807; 9223372036854775806
            bigint unsigned: 18446744073709551615; 18446744073709551614; 9223372036854775808
            decimal(65,30): 12345678901234567890123456789012345.500000000000000000000000000001; 12345678901234567890123456789012345.500000000000000000000000000002
            decimal(10,2): 1.50; -0.05; 0.00
            decimal(8,2) zerofill: 0.50; 120.00
            float: 1234567.0; 0.1; 3.4028234e38 => 3.4028235E38; 1.0E-4; 0.0
            float(7,2): 1.25; 0.1
            double: 0.1; 1.7976931348623157E308; 1.0E-300; 3.141592653589793
            double(8,3): 12345.678; 0.001
            bit(1): b'1' => true; b'0' => false
            bit(8): b'10100101' => 165; b'00110001' => 49; b'1' => 1
            bit(64): 18446744073709551615 => 18446744073709551615; 0 => 0
            year: 2024; 1901; 2155; 0 => 0
            date: 2024-02-29; 1582-10-10; 0000-00-00; 2024-03-00; 9999-12-31
            time: 00:00:00; -838:59:59; 100:00:10
            time(6): 01:02:03.456789; -00:00:00.5; 10:00:00
            datetime: 2024-03-10 02:30:00.0; 0000-00-00 00:00:00.0; 9999-12-31 23:59:50.0
            datetime(6): 1969-12-31 23:59:59.000001; 2024-02-29 13:14:15.12; 2024-01-01 00:00:00.0
            timestamp(3) NULL: FROM_UNIXTIME(1730611800) => 2024-11-03 05:30:00.0; FROM_UNIXTIME(2147483647.999) => 2038-01-19 03:14:07.999; 0 => 0000-00-00 00:00:00.0; FROM_UNIXTIME(1) => 1970-01-01 00:00:01.0
            char(5): ab; é; '' =>\s
            varchar(9): it's; 'a\\\\b' => a\\b; 😀 Ünï; 'a\\tb ' => a\tb\s; '\\\\N' => \\N; NULL?
            varchar(9) character set latin1: café; ÿ
            text: "so"; REPEAT('x', 300) => LONG300
            longtext: REPEAT('x', 70000) => LONG70000; short
            enum('lo','hi','it''s','2','a\\\\b'): hi; lo; it's; 2; 'a\\\\b' => a\\b
            set('p','q'): p,q; '' => ; q
            binary(4): x'00ff' => 00ff0000; x'5c090a0d' => 5c090a0d
            varbinary(8): x'00ff10ab' => 00ff10ab; x'' => ; x'e95c' => e95c
            blob: x'cafe' => cafe
            point: POINT(1, 2) => 000000000101000000000000000000f03f0000000000000040
            """;

    private static final String MARIADB = MYSQL_AND_MARIADB + """
            json: {"k":  1}; [7]
            uuid: 00000000-0000-4000-8000-00000000002a; ffffffff-0000-4000-8000-000000000001
            inet6: 2001:db8::1; ::1
            """;

    private static final String MYSQL = MYSQL_AND_MARIADB + """
            json: {"k": 1, "é": "😀"}; [7]
            vector(2): STRING_TO_VECTOR('[1, 2]') => 0000803f00000040
            """;

    private static final String H2 = """
            tinyint: -128; 127
            integer: -2147483648; 2147483647
            bigint: -9223372036854775808; 9223372036854775807
            real: 0.1; 1.0E7; NaN
            double precision: 0.1; 1.0E-300; -Infinity
            numeric(30,5): 1234567890123456789012345.12345; 0.00000
            boolean: true; false
            char(5): 'ab' => ab   ; abcde
            varchar(9): it's; 😀 Ünï; a\\b
            clob: long
            varbinary(8): X'00ff' => 00ff; X'' =>\s
            blob: X'cafe' => cafe
            date: 2024-02-29; 1582-10-10; '-0043-03-15' => 0044-03-15 BC
            time(9): 01:02:03.456789012; 00:00:00
            timestamp(9): 2024-03-10 02:30:00.0; 1969-12-31 23:59:59.000000001
            timestamp with time zone: '2024-11-03 01:30:00-05' => 2024-11-03 06:30:00.0; '2024-11-03 01:30:00-04' => 2024-11-03 05:30:00.0
            uuid: 00000000-0000-4000-8000-00000000002a; ffffffff-0000-4000-8000-000000000001
            json: JSON '{"k":1}' => {"k":1}
            enum('lo', 'hi'): hi; lo
            """;

    /** Creates the types that the samples name, and returns the samples. */
    public static List<TypeSamples> of(TestDatabase database) {
        if (database.kind() == TestDatabase.Kind.POSTGRESQL) {
            database.execute(
                    "CREATE TYPE mood AS ENUM ('sad', 'glad')",
                    "CREATE TYPE pair AS (a int, b text)",
                    "CREATE DOMAIN positive AS numeric(6,2) CHECK (VALUE > 0)");
        }
        String table = switch (database.kind()) {
            case POSTGRESQL -> POSTGRESQL;
            case MARIADB -> MARIADB;
            case MYSQL -> MYSQL;
            case H2 -> H2;
        };
        return table.lines().map(TypeSamples::parse).toList();
    }

    private static TypeSamples parse(String line) {
        String[] typeAndValues = line.split(": ", 2);
        List<String> literals = new ArrayList<>();
        List<String> spellings = new ArrayList<>();
        for (String value : typeAndValues[1].split("; ")) {
            String[] sides = value.split(" => ", 2);
            String spelling = sides[sides.length - 1];
            literals.add(sides.length == 2 ? sides[0] : "'" + value.replace("'", "''") + "'");
            spellings.add(spelling.startsWith("LONG") ? "x".repeat(Integer.parseInt(spelling.substring(4))) : spelling);
        }
        literals.add("NULL");
        spellings.add("NULL");
        return new TypeSamples(typeAndValues[0], literals, spellings);
    }

    /** Runs statements that store samples. By default MySQL takes no zero date, but its users' old rows hold them. */
    public static void store(TestDatabase database, Stream<String> statements) {
        Stream<String> lax = Stream.of("SET sql_mode = 'STRICT_ALL_TABLES'")
                .filter(sql -> database.kind().speaksMySql());
        database.execute(Stream.concat(lax, statements).toArray(String[]::new));
    }

    /** The statements that make a table of the samples: a value {@code v}, then its number {@code id}. */
    public Stream<String> table(String name) {
        return Stream.concat(
                Stream.of(emptyTable(name)),
                IntStream.range(0, literals.size())
                        .mapToObj(id -> "INSERT INTO " + name + " VALUES (" + literals.get(id) + ", " + id + ")"));
    }

    public String emptyTable(String name) {
        return "CREATE TABLE " + name + " (v " + type + ", id int)";
    }

    /** The table's rows, as {@link Fixtures#lines} gives them. */
    public List<String> lines() {
        return IntStream.range(0, spellings.size())
                .mapToObj(id -> spellings.get(id) + "|" + id)
                .toList();
    }
}
