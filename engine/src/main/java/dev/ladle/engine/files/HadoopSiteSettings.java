package dev.ladle.engine.files;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.kerberos.Kerberos;
import dev.ladle.engine.settings.Settings;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The Hadoop settings of an installation: the site files in {@code HADOOP_CONF_DIR}, if there is one. */
public final class HadoopSiteSettings {
    private static final List<String> SITE_FILES =
            List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml");

    /** Other settings stay out of Hadoop's hands, which would write them, passwords too, into a job's files. */
    private static final Pattern HADOOP_SETTING = Pattern.compile(
            "(fs|dfs|hadoop|io|ipc|net|ssl|yarn|mapred|mapreduce|ladle\\.yarn)\\..*|tmpfiles|tmparchives");

    /** Hadoop's own defaults would knock at a dead name node for a quarter of an hour. Site files override these. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "ipc.client.connect.timeout", "5000",
            "ipc.client.connect.max.retries", "2",
            "ipc.client.connect.max.retries.on.timeouts", "1",
            // An action that is killed at shutdown still has files to clean up.
            "fs.automatic.close", "false");

    private final Optional<java.nio.file.Path> directory;
    private final Supplier<Configuration> site = new Lazy<>(this::load);
    private final Supplier<FileSystem> localDisk = new Lazy<>(PlainLocalFileSystem::open);

    private final Kerberos kerberos;

    public HadoopSiteSettings(Map<String, String> environment) {
        this(environment, new Settings(Map.of()));
    }

    /** Takes the installation's own settings, which say who Ladle is on a secured cluster. */
    public HadoopSiteSettings(Map<String, String> environment, Settings installed) {
        kerberos = new Kerberos(installed, environment, () -> secured(installed), () -> configuration(installed));
        directory = Optional.ofNullable(environment.get("HADOOP_CONF_DIR"))
                .filter(name -> !name.isBlank())
                .map(name -> java.nio.file.Path.of(name).toAbsolutePath());
    }

    /** A setting from the site files. Without any, Hadoop is not loaded to find out. */
    public Optional<String> siteSetting(String name) {
        return directory.map(present -> site.get().getTrimmed(name));
    }

    public Kerberos kerberos() {
        return kerberos;
    }

    Configuration configuration(Settings settings) {
        Configuration configuration = new Configuration(site.get());
        settings.asMap().forEach((name, value) -> {
            if (HADOOP_SETTING.matcher(name).matches()) {
                configuration.set(name, value);
            }
        });
        return configuration;
    }

    FileSystem localDisk() {
        return localDisk.get();
    }

    private boolean secured(Settings installed) {
        return installed
                .text(Kerberos.AUTHENTICATION)
                .or(() -> siteSetting(Kerberos.AUTHENTICATION))
                .orElse("")
                .equalsIgnoreCase("kerberos");
    }

    private Configuration load() {
        Configuration defaults = new Configuration(false);
        DEFAULTS.forEach(defaults::set);
        Configuration configuration = new Configuration();
        configuration.addResource(defaults);
        directory.ifPresent(present -> {
            if (!Files.isDirectory(present)) {
                throw new LadleException("HADOOP_CONF_DIR names " + present + ", which is not a directory");
            }
            SITE_FILES.stream()
                    .map(present::resolve)
                    .filter(Files::exists)
                    .forEach(file -> configuration.addResource(new Path(file.toUri())));
        });
        try {
            configuration.size();
        } catch (RuntimeException e) {
            throw new LadleException("cannot read the site files in HADOOP_CONF_DIR: " + e.getMessage(), e);
        }
        return configuration;
    }
}
