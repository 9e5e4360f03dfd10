package dev.ladle.transfer.codegen;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Schema;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Reads a class that Sqoop generated. It cannot be loaded without Sqoop, but its fields are its columns, in order, and
 * its static initialiser passes the delimiters to a constructor.
 */
final class GeneratedClassReader extends ClassVisitor {
    /** Field delimiter, line delimiter, encloser, escape, and whether enclosing is required. */
    private static final int DELIMITER_ARGUMENTS = 5;

    private final List<Column> columns = new ArrayList<>();
    private TextDialect dialect = TextDialect.defaults();

    private GeneratedClassReader() {
        super(Opcodes.ASM9);
    }

    static Layout describe(byte[] classFile, String className, ZoneId zone) {
        ClassReader reader = new ClassReader(classFile);
        if (!reader.getSuperName().endsWith("/SqoopRecord")) {
            throw new TransferException(className + " is no record class. Make one with the codegen tool.");
        }
        GeneratedClassReader found = new GeneratedClassReader();
        reader.accept(found, ClassReader.SKIP_DEBUG);
        return new Layout(
                new Schema(Optional.of(className.substring(className.lastIndexOf('.') + 1)), found.columns),
                FormatOptions.defaults(zone).withText(found.dialect).withClassName(className));
    }

    @Override
    public @Nullable FieldVisitor visitField(
            int access, String name, String descriptor, String signature, Object value) {
        if ((access & (Opcodes.ACC_STATIC | Opcodes.ACC_FINAL)) == 0) {
            String type = Type.getType(descriptor).getClassName();
            column(name, type.substring(type.lastIndexOf('.') + 1)).ifPresent(columns::add);
        }
        return null;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        return name.equals("<clinit>") ? new Delimiters() : null;
    }

    /** A Timestamp is taken for an instant, which any count of milliseconds survives. */
    private static Optional<Column> column(String name, String type) {
        return switch (type) {
            case "Boolean" -> column(name, type, Kind.BOOLEAN, Types.BIT);
            case "Integer" -> column(name, type, Kind.INT, Types.INTEGER);
            case "Long" -> column(name, type, Kind.LONG, Types.BIGINT);
            case "Float" -> column(name, type, Kind.FLOAT, Types.REAL);
            case "Double" -> column(name, type, Kind.DOUBLE, Types.DOUBLE);
            case "BigDecimal" -> column(name, type, Kind.DECIMAL, Types.NUMERIC);
            case "String" -> column(name, type, Kind.STRING, Types.VARCHAR);
            case "ClobRef" -> column(name, type, Kind.STRING, Types.CLOB);
            case "BytesWritable" -> column(name, type, Kind.BINARY, Types.VARBINARY);
            case "BlobRef" -> column(name, type, Kind.BINARY, Types.LONGVARBINARY);
            case "Date" -> column(name, type, Kind.DATE, Types.DATE);
            case "Time" -> column(name, type, Kind.TIME, Types.TIME);
            case "Timestamp" -> column(name, type, Kind.INSTANT, Types.TIMESTAMP);
            default -> Optional.empty();
        };
    }

    private static Optional<Column> column(String name, String type, Kind kind, int sqlType) {
        return Optional.of(new Column(name, kind, sqlType, type, 0, 0, true));
    }

    private final class Delimiters extends MethodVisitor {
        private final List<Integer> constants = new ArrayList<>();

        Delimiters() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode >= Opcodes.ICONST_0 && opcode <= Opcodes.ICONST_5) {
                constants.add(opcode - Opcodes.ICONST_0);
            }
        }

        @Override
        public void visitIntInsn(int opcode, int operand) {
            constants.add(operand);
        }

        @Override
        public void visitLdcInsn(Object value) {
            if (value instanceof Integer number) {
                constants.add(number);
            }
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            if (name.equals("__inputDelimiters") && constants.size() == DELIMITER_ARGUMENTS) {
                dialect = dialect.withDelimiters(character(0), character(1)).withEscape(character(3));
                if (character(2) != 0) {
                    dialect = dialect.withQuote(character(2), constants.get(4) == 1);
                }
            }
            constants.clear();
        }

        private char character(int argument) {
            return (char) constants.get(argument).intValue();
        }
    }
}
