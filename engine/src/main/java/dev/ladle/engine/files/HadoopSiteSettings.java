package dev.ladle.engine.files;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.kerberos.Kerberos;
import dev.ladle.engine.remap.Remap;
import dev.ladle.engine.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** The Hadoop settings of an installation: the site files in {@code HADOOP_CONF_DIR}, if there is one. */
public final class HadoopSiteSettings {
    public static final String RESOURCE_MANAGER = "yarn.resourcemanager.address";

    private static final String RUNNER = "ladle.runner";
    private static final String FRAMEWORK = "mapreduce.framework.name";
    private static final List<String> SITE_FILES =
            List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml");

    /** Hadoop gets no other settings, because it would write them, passwords too, into a job's files. */
    private static final Pattern HADOOP_SETTING = Pattern.compile(
            "(fs|dfs|hadoop|io|ipc|net|ssl|yarn|mapred|mapreduce|ladle\\.yarn)\\..*|tmpfiles|tmparchives"
                    + "|ladle\\.atomic\\.rename\\.schemes");

    /** Hadoop's own defaults would retry a dead name node for a quarter of an hour. Site files override these. */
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

    /** Takes the installation's own settings, which say who Ladle is on a secured cluster. */
    public HadoopSiteSettings(Map<String, String> environment, Settings installed) {
        kerberos = new Kerberos(
                installed, environment, () -> secured(installed), () -> configuration(installed, Remap.NONE));
        directory = Optional.ofNullable(environment.get("HADOOP_CONF_DIR"))
                .filter(name -> !name.isBlank())
                .map(name -> java.nio.file.Path.of(name).toAbsolutePath());
    }

    /** A setting from the site files. Without any, Hadoop is not loaded to find out. */
    Optional<String> siteSetting(String name) {
        return directory.map(present -> site.get().getTrimmed(name));
    }

    /** Whether work with these settings runs on YARN, and not on threads. */
    public boolean runsOnYarn(Settings settings, PathResolutionContext scope, Remap remap) {
        Optional<String> chosen = settings.text(RUNNER).map(name -> name.toLowerCase(Locale.ROOT));
        if (chosen.isPresent() && !List.of("local", "yarn").contains(chosen.get())) {
            throw new LadleException(RUNNER + " must be local or yarn, not '" + chosen.get() + "'");
        }
        if (scope.sandbox().isPresent() || remap.isNameNodeOnLocalDisk()) {
            return false;
        }
        return !chosen.or(() -> settings.text(FRAMEWORK).filter("local"::equals))
                .or(() -> settings.text(RESOURCE_MANAGER).map(remap::jobTracker))
                .or(() -> settings.text(FRAMEWORK))
                .or(() -> siteSetting(FRAMEWORK))
                .orElse("local")
                .equalsIgnoreCase("local");
    }

    /** Whether a program on this machine can submit to the site files' cluster, even under {@code ladle.runner=local}. */
    public boolean reachesYarn(Settings settings, PathResolutionContext scope, Remap remap) {
        if (scope.sandbox().isPresent()
                || remap.isNameNodeOnLocalDisk()
                || siteSetting(FRAMEWORK).filter("yarn"::equalsIgnoreCase).isEmpty()) {
            return false;
        }
        return Stream.of(
                        settings.text(FRAMEWORK),
                        settings.text(RESOURCE_MANAGER).map(remap::jobTracker))
                .flatMap(Optional::stream)
                .noneMatch("local"::equalsIgnoreCase);
    }

    public Kerberos kerberos() {
        return kerberos;
    }

    Configuration configuration(Settings settings, Remap remap) {
        S3SecretGuard.check(settings, () -> configuration(settings.installed(), Remap.NONE));
        Configuration configuration = new Configuration(site.get());
        settings.asMap().forEach((name, value) -> {
            if (HADOOP_SETTING.matcher(name).matches()) {
                configuration.set(name, remap.inText(value));
            }
        });
        if (!remap.isEmpty()) {
            Optional.ofNullable(configuration.getTrimmed(RESOURCE_MANAGER))
                    .map(remap::jobTracker)
                    .filter(address ->
                            !address.equals("local") && !address.equals(configuration.getTrimmed(RESOURCE_MANAGER)))
                    .ifPresent(address -> configuration.set(RESOURCE_MANAGER, address));
        }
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

    /** Hadoop's view of local disk, without checksum files and without starting {@code chmod} for each new file. */
    private static final class PlainLocalFileSystem extends RawLocalFileSystem {
        static FileSystem open() {
            PlainLocalFileSystem disk = new PlainLocalFileSystem();
            try {
                disk.initialize(disk.getUri(), new Configuration(false));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return disk;
        }

        @Override
        public void setPermission(Path path, FsPermission permission) throws IOException {
            if (permission.getStickyBit()) {
                super.setPermission(path, permission);
            } else {
                Files.setPosixFilePermissions(
                        pathToFile(path).toPath(), PosixFilePermissions.fromString(permission.toString()));
            }
        }
    }
}
