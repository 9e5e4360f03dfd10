package dev.ladle.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.schema.properties.PropertyFileReader;
import dev.ladle.testing.Servers;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop keeps one login for a process, so each of these runs in a process of its own. */
class KerberosIT {
    private static final String WHO = "SELECT concat('I am ', logged_in_user())";

    private final String siteFiles = Servers.variable("kerberos", "KERBEROS_CONF_DIR");
    private final Path keys = Path.of(Servers.variable("kerberos", "KERBEROS_KEYS"));
    private final String hiveUrl = Servers.variable("kerberos securehive", "KERBEROS_HIVE_URL");
    private final String bareUrl = hiveUrl.replaceFirst(";.*", "");
    private final String target = "/user/etl/" + UUID.randomUUID();

    @TempDir
    Path directory;

    @Test
    void withAKeytabRowsGoThroughContainersAndHdfsToHive() throws IOException {
        try (TestDatabase source = TestDatabase.postgresql()
                .execute("CREATE TABLE t (id INT PRIMARY KEY, item TEXT)", "INSERT INTO t VALUES (7, 'spoon')")) {
            String rows = "CREATE TEMPORARY EXTERNAL TABLE t (line STRING) LOCATION '" + nameNode() + target
                    + "'; SELECT concat(line, ' for ', logged_in_user()) FROM t";
            Path application = application(
                    "hive2",
                    "hive2.server.principal",
                    Workflows.sqoop(
                            "",
                            "import",
                            "--connect=" + source.url(),
                            "--username=" + source.user(),
                            "--password=" + source.password(),
                            "--table=t",
                            "--target-dir=" + target,
                            "-m1"),
                    hive2(bareUrl, rows));

            Bin.Result run = withKeytab(onCluster()).ladle("run", application).succeeded();

            assertThat(run.err()).containsPattern("submitted application_").contains("7,spoon for etl");
        }
    }

    @Test
    void aTicketCacheServesToo() throws IOException {
        Path application = application("hcat", "hcat.metastore.principal", mkdir("a"), hive2(bareUrl, WHO));

        Bin.Result run = onCluster()
                .with("KRB5CCNAME", keys.resolve("etl.tickets").toString())
                .ladle("run", application)
                .succeeded();

        assertThat(run.err()).contains("I am etl");
    }

    @Test
    void workOutlastsItsTicket() throws IOException {
        Path brief = Files.writeString(
                directory.resolve("krb5.conf"),
                Files.readString(keys.resolve("krb5.conf"))
                        .replace("[libdefaults]", "[libdefaults]\nticket_lifetime = 5"));
        Bin bin = withKeytab(onCluster()).with("KRB5_CONFIG", brief.toString());
        // Hadoop would otherwise keep its first connection, and log in at most once a minute.
        Files.writeString(
                Files.createDirectories(bin.home()).resolve("ladle.properties"),
                "ipc.client.connection.maxidletime=500\nhadoop.kerberos.min.seconds.before.relogin=1\n");
        String outlast = hive2(hiveUrl, "SELECT reflect('java.lang.Thread', 'sleep', 6000L)");
        Path application = Workflows.application(directory, mkdir("a"), outlast, mkdir("b"), hive2(hiveUrl, WHO));

        assertThat(bin.ladle("run", application).succeeded().err()).contains("I am etl");
    }

    @Test
    void hiveAloneMayBeSecured() throws IOException {
        Path application = Workflows.application(
                directory,
                hive2(hiveUrl, WHO),
                hive2(Servers.variable("hive", "HIVE_URL"), "SET a=1"),
                "<fs><mkdir path='" + TestHadoop.newDirectory() + "/a'/></fs>",
                hive2(hiveUrl.replace("hive/", "nobody/"), WHO));

        Bin.Result run = withKeytab(inRealm()).ladle("run", application).failed();

        assertThat(run.err()).contains("I am etl", "step4", "Check that the principal in the URL is the server's");
    }

    @Test
    void aLoginThatCannotWorkSaysWhy() throws IOException {
        Path application = Workflows.application(directory, mkdir("a"));
        Bin bin = withKeytab(onCluster());

        assertThat(failure(onCluster(), application)).contains("there is no valid ticket", "ladle.kerberos.keytab");
        assertThat(failure(bin.with("LADLE_KERBEROS_KEYTAB", "gone.keytab"), application))
                .contains("gone.keytab does not exist");
        assertThat(failure(bin.with("LADLE_KERBEROS_PRINCIPAL", "elt"), application))
                .contains("etl.keytab holds no key for elt@EXAMPLE.COM");
    }

    private static String failure(Bin bin, Path application) {
        return bin.ladle("run", application).failed().err();
    }

    /** The last action names a credential that gives Hive's principal. */
    private Path application(String type, String property, String... actions) throws IOException {
        Path application = Workflows.application(directory, actions);
        String credentials = "<credentials><credential name='c' type='" + type + "'><property><name>" + property
                + "</name><value>hive/_HOST@EXAMPLE.COM</value></property></credential></credentials>";
        String last = "name=\"step" + actions.length + "\"";
        Files.writeString(
                application.resolve("workflow.xml"),
                Workflows.of(actions).replace("<start", credentials + "<start").replace(last, last + " cred='c'"));
        return application;
    }

    private Bin inRealm() {
        return new Bin(directory)
                .with("KRB5_CONFIG", keys.resolve("krb5.conf").toString())
                .with("KRB5CCNAME", directory.resolve("no-tickets").toString());
    }

    private Bin onCluster() {
        return inRealm().with("HADOOP_CONF_DIR", siteFiles);
    }

    private Bin withKeytab(Bin bin) {
        return bin.with("LADLE_KERBEROS_PRINCIPAL", "etl")
                .with("LADLE_KERBEROS_KEYTAB", keys.resolve("etl.keytab").toString());
    }

    private String nameNode() throws IOException {
        Path file = Path.of(siteFiles, "core-site.xml");
        return PropertyFileReader.read(Files.readAllBytes(file), file.toString())
                .get("fs.defaultFS");
    }

    private String mkdir(String name) throws IOException {
        return "<fs><mkdir path='" + nameNode() + target + "/" + name + "'/></fs>";
    }

    private static String hive2(String url, String query) {
        return "<hive2 xmlns='uri:oozie:hive2-action:1.0'><jdbc-url>" + url + "</jdbc-url><query>" + query
                + "</query></hive2>";
    }
}
