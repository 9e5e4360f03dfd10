package dev.ladle.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.kerby.kerberos.kerb.client.KrbClient;

/** A KDC for EXAMPLE.COM, with keys for the cluster's daemons, for Hive, and for the user etl. */
final class Realm {
    private Realm() {}

    /** Leaves krb5.conf, the keytabs and a ticket cache in the directory {@code keys}. */
    static void start(Path data, Path keys) throws Exception {
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        // A client may ask for a ticket that ends within a test.
        settings.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
        MiniKdc kdc = new MiniKdc(settings, Files.createDirectory(data).toFile());
        kdc.start();

        Files.createDirectory(keys);
        Files.copy(kdc.getKrb5conf().toPath(), keys.resolve("krb5.conf"));
        kdc.createPrincipal(keys.resolve("cluster.keytab").toFile(), "cluster/localhost", "HTTP/localhost");
        kdc.createPrincipal(keys.resolve("hive.keytab").toFile(), "hive/localhost");
        kdc.createPrincipal(keys.resolve("etl.keytab").toFile(), "etl");
        kdc.createPrincipal(keys.resolve("other.keytab").toFile(), "other");

        KrbClient kinit = new KrbClient(keys.toFile());
        kinit.init();
        kinit.storeTicket(
                kinit.requestTgt("etl@EXAMPLE.COM", keys.resolve("etl.keytab").toFile()),
                keys.resolve("etl.tickets").toFile());
    }
}
