package dev.ladle.hiveserver;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hive.service.cli.CLIService;
import org.apache.hive.service.cli.HiveSQLException;
import org.apache.hive.service.cli.SessionHandle;
import org.apache.hive.service.server.HiveServer2;

/** Runs HiveServer2 over a metastore in memory until the process is told to end. Queries run on its own threads. */
public final class TestHiveServer {
    private TestHiveServer() {}

    /** Takes a file that appears once the server has started. Settings come from hive-site.xml and system properties. */
    public static void main(String[] args) throws InterruptedException {
        // An orderly stop waits for open sessions, and the data is thrown away in any case.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(0)));
        try {
            HiveServer2 server = new HiveServer2();
            server.init(new HiveConf());
            server.start();
            createMetastoreTables(server.getCliService());
            Files.createFile(Path.of(args[0]));
        } catch (Exception | LinkageError e) {
            e.printStackTrace();
            System.exit(1);
        }
        Thread.currentThread().join();
    }

    /** The metastore makes each of its tables on first use, which sessions must not do side by side. */
    private static void createMetastoreTables(CLIService hive) throws HiveSQLException {
        SessionHandle session = hive.openSession("hive", "", Map.of());
        for (String sql : List.of(
                "CREATE DATABASE first",
                "CREATE TABLE first.t (n INT) PARTITIONED BY (p INT)",
                "ALTER TABLE first.t ADD PARTITION (p = 1)",
                "DESCRIBE FORMATTED first.t",
                "DROP DATABASE first CASCADE")) {
            hive.executeStatement(session, sql, Map.of());
        }
        hive.closeSession(session);
    }
}
