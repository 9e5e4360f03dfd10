import dev.ladle.engine.Ladle;
import dev.ladle.sqoop.api.DatabaseLogin;
import dev.ladle.sqoop.api.TransferClient;
import dev.ladle.sqoop.api.TransferRequest;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Imports a table's new rows twice, without XML. Give it a new directory:
 *
 * <pre>
 * java -cp 'target/classes:target/dependency/*' ImportTable target/demo
 * </pre>
 */
public final class ImportTable {
    private static final String URL = "jdbc:h2:mem:shop";
    private static final String PASSWORD = "from-your-vault";

    public static void main(String[] arguments) throws SQLException {
        Path directory = Path.of(arguments[0]);
        try (Connection shop = DriverManager.getConnection(URL, "etl", PASSWORD);
                Ladle ladle = Ladle.builder(directory.resolve("home"))
                        .secrets(alias -> Optional.of(PASSWORD))
                        .open()) {
            shop.createStatement().execute("CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES 1, 2");
            TransferClient transfers = TransferClient.of(ladle);
            DatabaseLogin login = DatabaseLogin.url(URL).user("etl").passwordAlias("shop");
            transfers.createJob(
                    "orders",
                    TransferRequest.importTable(login, "orders")
                            .incremental(TransferRequest.Incremental.APPEND, "id")
                            .toDirectory(directory.resolve("orders").toString()));

            print(transfers.run(TransferRequest.savedJob("orders")));
            shop.createStatement().execute("INSERT INTO orders VALUES 3");
            print(transfers.run(TransferRequest.savedJob("orders")));
        }
    }

    private static void print(TransferClient.Result result) {
        System.out.println(result.rows() + " up to " + result.lastValue().orElseThrow());
    }
}
