package dev.ladle.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.crypto.key.KeyProviderFactory;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * Runs HDFS, YARN and the job history server until the process is told to end. Jobs get real containers.
 * With the system property {@value #KEYS}, a KDC runs too, and the daemons demand Kerberos.
 */
public final class TestCluster {
    private static final long START_TIMEOUT_MILLIS = 120_000;
    private static final String KEYS = "ladle.cluster.keys";
    private static final String JARS = System.getProperty("ladle.cluster.jars") + "/*";
    private static final String ENCRYPTION_KEY = "test-key";

    private TestCluster() {}

    /** Takes a directory for the cluster's data, and one that appears with the site files once the cluster is ready. */
    public static void main(String[] args) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(TestCluster::endWithContainers));
        try {
            start(Path.of(args[0]), Path.of(args[1]));
        } catch (Exception | LinkageError e) {
            e.printStackTrace();
            System.exit(1);
        }
        Thread.currentThread().join();
    }

    private static void start(Path data, Path siteFiles) throws Exception {
        Configuration daemons = new YarnConfiguration();
        daemons.addResource("cluster-daemons.xml");
        daemons.set("hadoop.tmp.dir", data.resolve("tmp").toString());
        Configuration coreSite = new Configuration(false);
        Optional<Path> keys = Optional.ofNullable(System.getProperty(KEYS)).map(Path::of);
        if (keys.isPresent()) {
            Realm.start(data.resolve("kdc"), keys.get());
            coreSite.addResource("kerberos-site.xml");
            daemons.addResource("kerberos-site.xml");
            daemons.addResource("kerberos-daemons.xml");
            UserGroupInformation.setConfiguration(daemons);
        } else {
            createEncryptionKey(daemons, data.resolve("zones.jceks"));
        }

        MiniDFSCluster hdfs =
                new MiniDFSCluster.Builder(daemons, data.resolve("hdfs").toFile()).build();
        hdfs.waitActive();
        daemons.set("fs.defaultFS", hdfs.getURI().toString());
        hdfs.getFileSystem().mkdirs(hdfs.getFileSystem().getHomeDirectory());
        coreSite.set("fs.defaultFS", hdfs.getURI().toString());
        if (keys.isPresent()) {
            openToUsers(hdfs.getFileSystem());
        }

        MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1);
        yarn.init(daemons);
        yarn.start();
        if (!yarn.waitForNodeManagersToConnect(START_TIMEOUT_MILLIS)) {
            throw new IllegalStateException("The node manager did not connect");
        }

        JobHistoryServer history = new JobHistoryServer();
        history.init(new Configuration(yarn.getConfig()));
        history.start();

        Path draft = Files.createDirectory(data.resolve("site-files"));
        write(draft.resolve("core-site.xml"), coreSite);
        write(draft.resolve("hdfs-site.xml"), hdfsSite());
        Configuration yarnSite = yarnSite(yarn);
        if (keys.isPresent()) {
            yarnSite.addResource("timeline-site.xml");
        }
        write(draft.resolve("yarn-site.xml"), yarnSite);
        Configuration mapredSite = mapredSite(history.getClientService().getBindAddress(), siteFiles);
        // Containers get the realm's name, but no keytab and no ticket.
        keys.ifPresent(directory ->
                addContainerOption(mapredSite, "-Djava.security.krb5.conf=" + directory.resolve("krb5.conf")));
        write(draft.resolve("mapred-site.xml"), mapredSite);
        // Too few jobs run on the secured cluster to pay for an archive.
        if (keys.isEmpty()) {
            addContainerOption(mapredSite, ContainerClassArchive.create(read(draft), JARS, data));
            write(draft.resolve("mapred-site.xml"), mapredSite);
        }
        Files.move(draft, siteFiles);
    }

    private static Configuration read(Path siteFiles) throws IOException {
        Configuration settings = new YarnConfiguration();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(siteFiles)) {
            for (Path file : files) {
                settings.addResource(file.toUri().toURL());
            }
        }
        return settings;
    }

    /** Tests make encryption zones with it. The name node tells its clients where the key store is. */
    private static void createEncryptionKey(Configuration daemons, Path store)
            throws IOException, NoSuchAlgorithmException {
        daemons.set(CommonConfigurationKeysPublic.HADOOP_SECURITY_KEY_PROVIDER_PATH, "jceks://file" + store);
        KeyProvider provider = KeyProviderFactory.get(URI.create("jceks://file" + store), daemons);
        provider.createKey(ENCRYPTION_KEY, KeyProvider.options(daemons));
        provider.flush();
    }

    /** On the secured cluster, the tests are not the superuser. */
    private static void openToUsers(FileSystem hdfs) throws IOException {
        String staging = "/tmp/hadoop-yarn/staging";
        for (String shared : List.of("/user", "/tmp", "/tmp/hadoop-yarn", staging, staging + "/history")) {
            FileSystem.mkdirs(hdfs, new org.apache.hadoop.fs.Path(shared), new FsPermission("1777"));
        }
    }

    private static Configuration hdfsSite() {
        Configuration site = new Configuration(false);
        site.setInt("dfs.replication", 1);
        // A client that closes a file before the data node has reported it would otherwise sleep for 400 ms.
        site.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 5);
        site.setInt("dfs.client.block.write.locateFollowingBlock.retries", 12);
        return site;
    }

    private static Configuration yarnSite(MiniYARNCluster yarn) {
        Configuration site = selected(
                yarn.getConfig(),
                YarnConfiguration.RM_ADDRESS,
                YarnConfiguration.RM_SCHEDULER_ADDRESS,
                YarnConfiguration.RM_WEBAPP_ADDRESS);
        // Tests look into the containers' logs.
        site.set(
                YarnConfiguration.NM_LOG_DIRS,
                yarn.getNodeManager(0).getConfig().get(YarnConfiguration.NM_LOG_DIRS));
        return site;
    }

    private static Configuration mapredSite(InetSocketAddress history, Path siteFiles) {
        Configuration site = new Configuration(false);
        site.addResource("cluster-jobs.xml");
        site.set("mapreduce.jobhistory.address", "127.0.0.1:" + history.getPort());
        // The jars come first, since a class archive allows no directory before them.
        site.set("mapreduce.application.classpath", JARS + "," + siteFiles);
        String javaHome = "JAVA_HOME=" + System.getProperty("java.home");
        site.set("yarn.app.mapreduce.am.env", javaHome);
        site.set("mapreduce.map.env", javaHome);
        return site;
    }

    private static void addContainerOption(Configuration mapredSite, String option) {
        for (String options :
                List.of("yarn.app.mapreduce.am.admin-command-opts", "mapreduce.admin.map.child.java.opts")) {
            mapredSite.set(options, mapredSite.get(options) + " " + option);
        }
    }

    private static Configuration selected(Configuration source, String... names) {
        Configuration site = new Configuration(false);
        for (String name : names) {
            site.set(name, source.get(name));
        }
        return site;
    }

    private static void write(Path file, Configuration site) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            site.writeXml(out);
        }
    }

    /** An orderly stop takes a quarter of a minute, and the data is thrown away in any case. */
    private static void endWithContainers() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(0);
    }
}
