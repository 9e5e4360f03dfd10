package dev.ladle.testing.vendors;

import dev.ladle.testing.TestDriver;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Connects to a {@link VendorDatabase}, and shows H2's types under the vendor's names. */
public final class VendorDriver extends TestDriver {
    private static final Set<Class<?>> WRAPPED = Set.of(
            Connection.class,
            Statement.class,
            PreparedStatement.class,
            CallableStatement.class,
            ResultSet.class,
            ResultSetMetaData.class,
            DatabaseMetaData.class);

    private static final int ORACLE_FIXED_CHAR = 999;

    /** The method of Oracle's own connections that Ladle uses. */
    public interface OracleConnection extends Connection {
        void setSessionTimeZone(String zone) throws SQLException;
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        VendorDatabase database = VendorDatabase.at(url);
        Class<?> type = database.vendor() == Vendor.ORACLE ? OracleConnection.class : Connection.class;
        return (Connection) new Wrapper(database, database.connectToH2()).as(type);
    }

    private record Wrapper(VendorDatabase database, Object real) implements InvocationHandler {
        Object as(Class<?> type) {
            return Proxy.newProxyInstance(VendorDriver.class.getClassLoader(), new Class<?>[] {type}, this);
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) throws Throwable {
            Object[] arguments = given == null ? new Object[0] : given;
            String name = method.getName();
            if (database.vendor() == Vendor.JTDS) {
                JtdsLimits.enforce(real, method, arguments);
            }
            if (name.equals("setSessionTimeZone")) {
                try (Statement statement = ((Connection) proxy).createStatement()) {
                    statement.execute("ALTER SESSION SET TIME_ZONE = '" + arguments[0] + "'");
                }
                return null;
            }
            if (name.matches("getColumnType(Name)?")) {
                ResultSetMetaData columns = (ResultSetMetaData) real;
                int column = (Integer) arguments[0];
                Optional<Vendor.ReportedType> type =
                        database.vendor().reported(columns.getColumnTypeName(column), columns.getScale(column));
                if (type.isPresent()) {
                    return name.endsWith("Name")
                            ? type.get().name()
                            : type.get().sqlType();
                }
            }
            if (name.matches("prepare.*|execute.*|addBatch") && arguments.length > 0) {
                arguments[0] = database.admit((String) arguments[0]);
            }
            if (name.equals("setObject") && arguments.length == 3 && arguments[2].equals(ORACLE_FIXED_CHAR)) {
                arguments[2] = Types.CHAR;
            }

            Object result = forward(method, arguments);
            if (name.equals("getString") && arguments[0].equals("TYPE_NAME") && "TIMESTAMP".equals(result)) {
                // The parameters of H2's procedures have no scale that could choose among the vendor's types.
                return database.vendor() == Vendor.ORACLE ? "DATE" : "datetime";
            }
            return result != null && WRAPPED.contains(method.getReturnType())
                    ? new Wrapper(database, result).as(method.getReturnType())
                    : result;
        }

        private @Nullable Object forward(Method method, Object[] arguments) throws Throwable {
            try {
                return method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        }
    }
}
