package dev.ladle.testing.vendors;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.temporal.Temporal;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.sourceforge.jtds.jdbc.JtdsConnection;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Fails a call as jTDS would. Which methods it implements is read from the classes in its jar. */
final class JtdsLimits {
    private static final Map<Class<?>, Set<String>> IMPLEMENTED = Map.of(
            Connection.class, implemented("JtdsConnection"),
            Statement.class, implemented("JtdsStatement", "JtdsPreparedStatement", "JtdsCallableStatement"),
            ResultSet.class, implemented("JtdsResultSet"),
            ResultSetMetaData.class, implemented("JtdsResultSetMetaData"),
            DatabaseMetaData.class, implemented("JtdsDatabaseMetaData"));

    private JtdsLimits() {}

    static void enforce(Object target, Method method, Object[] arguments) throws SQLException {
        String signature = method.getName() + Type.getMethodDescriptor(method);
        boolean implemented = IMPLEMENTED.entrySet().stream()
                .anyMatch(type ->
                        type.getKey().isInstance(target) && type.getValue().contains(signature));
        if (!implemented && method.getDeclaringClass() != Object.class) {
            throw new AbstractMethodError("jTDS does not implement " + method);
        }
        if (Stream.of(arguments).anyMatch(Temporal.class::isInstance)) {
            throw new SQLException("jTDS cannot convert a value of java.time", "22005");
        }
    }

    /** A method of JDBC 4 is either missing, or is there only to throw an {@link AbstractMethodError}. */
    private static Set<String> implemented(String... classes) {
        Set<String> signatures = new HashSet<>();
        ClassVisitor collector = new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor, String generic, String[] ex) {
                signatures.add(name + descriptor);
                return new MethodVisitor(Opcodes.ASM9) {
                    @Override
                    public void visitTypeInsn(int opcode, String type) {
                        if (type.equals("java/lang/AbstractMethodError")) {
                            signatures.remove(name + descriptor);
                        }
                    }
                };
            }
        };
        try {
            for (String name : classes) {
                new ClassReader(JtdsConnection.class.getResourceAsStream(name + ".class")).accept(collector, 0);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return signatures;
    }
}
