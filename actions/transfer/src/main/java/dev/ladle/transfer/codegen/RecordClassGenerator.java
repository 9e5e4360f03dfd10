package dev.ladle.transfer.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.format.TextDialect.Quoting;
import dev.ladle.transfer.format.sequence.WritableFieldType;
import dev.ladle.transfer.format.typed.SqoopJavaIdentifiers;
import dev.ladle.transfer.row.Column;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Fills in the template of a record class. Names from the database enter it only as identifiers and literals. */
final class RecordClassGenerator {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)}");
    private static final Pattern IMPORT = Pattern.compile("import ([\\w.]+\\.(\\w+));\n");

    private final Layout layout;
    private final TextDialect input;
    private final List<Column> columns;
    private final String packageName;
    private final String simpleName;
    private final String template;
    private final List<String> accessors;
    private final List<String> fields;

    RecordClassGenerator(String className, Layout layout, TextDialect input) throws IOException {
        this.layout = layout;
        this.input = input;
        int dot = className.lastIndexOf('.');
        packageName = className.substring(0, Math.max(0, dot));
        simpleName = className.substring(dot + 1);
        columns = layout.schema().columns();
        accessors = SqoopJavaIdentifiers.distinct(layout.schema(), SqoopJavaIdentifiers::identifier);
        fields = SqoopJavaIdentifiers.distinct(layout.schema(), RecordClassGenerator::fieldName);
        try (InputStream in = RecordClassGenerator.class.getResourceAsStream("RecordClass.template")) {
            template = new String(in.readAllBytes(), UTF_8);
        }
    }

    String text() {
        String unambiguous = qualifyHiddenType(template);
        String body =
                PLACEHOLDER.matcher(unambiguous).replaceAll(found -> Matcher.quoteReplacement(part(found.group(1))));
        return (packageName.isEmpty() ? "" : "package " + packageName + ";\n\n") + body;
    }

    private String part(String name) {
        return switch (name) {
            case "class" -> simpleName;
            case "table" -> literal(layout.schema().table().orElse(SqoopJavaIdentifiers.QUERY_RESULT));
            case "output" -> dialect(layout.options().text());
            case "input" -> dialect(input);
            case "columns" ->
                lines(i -> "        new Column_(" + literal(accessors.get(i)) + ", Type_."
                        + WritableFieldType.of(columns.get(i)) + ", "
                        + columns.get(i).sqlType() + "),");
            case "fields" -> lines(i -> "    private " + javaType(i) + " " + fields.get(i) + ";");
            case "accessors" -> lines(this::accessors).stripTrailing();
            case "values" -> lines(i -> "            this." + fields.get(i) + ",");
            case "loads" -> lines(i -> "        this." + fields.get(i) + " = (" + javaType(i) + ") values[" + i + "];");
            default -> throw new IllegalArgumentException("The template has an unknown part: " + name);
        };
    }

    private String lines(IntFunction<String> line) {
        return IntStream.range(0, columns.size()).mapToObj(line).collect(Collectors.joining("\n"));
    }

    private String accessors(int column) {
        return """
                    public %1$s get_%2$s() {
                        return this.%3$s;
                    }

                    public void set_%2$s(%1$s value) {
                        this.%3$s = value;
                    }

                    public %4$s with_%2$s(%1$s value) {
                        this.%3$s = value;
                        return this;
                    }
                """.formatted(javaType(column), accessors.get(column), fields.get(column), simpleName);
    }

    private String javaType(int column) {
        String name = switch (WritableFieldType.of(columns.get(column))) {
            case BOOLEAN -> "Boolean";
            case INT -> "Integer";
            case LONG -> "Long";
            case FLOAT -> "Float";
            case DOUBLE -> "Double";
            case DECIMAL -> "BigDecimal";
            case STRING -> "String";
            case BYTES -> "BytesWritable";
            case CLOB, BLOB -> "Lob_";
            case DATE -> "Date";
            case TIME -> "Time";
            case TIMESTAMP -> "Timestamp";
        };
        return qualifyHiddenType(name);
    }

    /** A class named {@code Date} or {@code Object} hides the type that the template means by that name. */
    private String qualifyHiddenType(String source) {
        if (!Character.isUpperCase(simpleName.charAt(0)) || simpleName.equals(simpleName.toUpperCase(Locale.ROOT))) {
            return source;
        }
        String qualified = IMPORT.matcher(template)
                .results()
                .filter(found -> found.group(2).equals(simpleName))
                .map(found -> found.group(1))
                .findFirst()
                .orElse("java.lang." + simpleName);
        return source.replace("import " + qualified + ";\n", "")
                .replaceAll("(?<![.\\w\"])" + Pattern.quote(simpleName) + "\\b", Matcher.quoteReplacement(qualified));
    }

    /** A field named {@code Date} or {@code java} would hide a type or a package. */
    private static String fieldName(String column) {
        String identifier = SqoopJavaIdentifiers.identifier(column);
        return Character.isUpperCase(identifier.charAt(0)) || identifier.equals("java") || identifier.equals("org")
                ? "_" + identifier
                : identifier;
    }

    private static String dialect(TextDialect dialect) {
        boolean stated = dialect.quoting() == Quoting.OPTIONAL || dialect.quoting() == Quoting.REQUIRED;
        char quote = dialect.csv() ? '"' : stated ? dialect.quote() : '\0';
        return "new Dialect_("
                + String.join(
                        ", ",
                        literal(dialect.fieldDelimiter()),
                        literal(dialect.lineDelimiter()),
                        literal(quote),
                        String.valueOf(dialect.quoting() == Quoting.REQUIRED),
                        literal(dialect.escape()
                                .filter(escape -> escape != quote)
                                .orElse('\0')),
                        literal(dialect.nullString()),
                        literal(dialect.nullNonString()),
                        dialect.hiveReplacement()
                                .map(RecordClassGenerator::literal)
                                .orElse("null"))
                + ")";
    }

    private static String literal(String text) {
        return text.chars().mapToObj(c -> escaped((char) c, '"')).collect(Collectors.joining("", "\"", "\""));
    }

    private static String literal(char character) {
        return "'" + escaped(character, '\'') + "'";
    }

    /** The compiler undoes Unicode escapes before it finds line ends, so control characters are octal. */
    private static String escaped(char character, char quote) {
        if (character == quote || character == '\\') {
            return "\\" + character;
        }
        if (character < ' ') {
            return character == '\n' ? "\\n" : String.format(Locale.ROOT, "\\%03o", (int) character);
        }
        return character <= '~' ? String.valueOf(character) : String.format(Locale.ROOT, "\\u%04x", (int) character);
    }
}
