package dev.ladle.sqoop.options;

import dev.ladle.connector.Flag;
import dev.ladle.connector.HadoopGenericArguments;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.schema.properties.PropertyFileReader;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.XmlReader;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Applies a command's generic arguments, such as {@code -D} and {@code -libjars}, to a workplace. */
public final class GenericArgumentsApplier {
    private GenericArgumentsApplier() {}

    public static Workplace apply(SqoopCommand command, Workplace workplace) {
        HadoopGenericArguments generic = command.generic();
        LocalPathResolver files = new LocalPathResolver(workplace);
        Map<String, String> settings = new HashMap<>(inlined(generic, files).settings());
        command.text(Flag.MAPREDUCE_JOB_NAME).ifPresent(name -> settings.put("mapreduce.job.name", name));
        if (!generic.files().isEmpty()) {
            settings.put("tmpfiles", uris("-files", generic.files(), files));
        }
        if (!generic.archives().isEmpty()) {
            settings.put("tmparchives", uris("-archives", generic.archives(), files));
        }
        List<Path> jars = jars(generic, files);
        return settings.isEmpty() && jars.isEmpty() ? workplace : workplace.with(settings, jars);
    }

    /** The connectors in the workplace's jars and in those of {@code -libjars}. */
    public static ConnectorRegistry connectors(HadoopGenericArguments generic, Workplace workplace) {
        List<Path> jars = jars(generic, new LocalPathResolver(workplace));
        return ConnectorRegistry.of((jars.isEmpty() ? workplace : workplace.with(Map.of(), jars)).classLoader());
    }

    /** The same arguments with the settings of each {@code -conf} file in place of its name. */
    public static HadoopGenericArguments inlined(HadoopGenericArguments generic, LocalPathResolver files) {
        Map<String, String> settings = new HashMap<>();
        for (String name : generic.configurations()) {
            settings.putAll(configuration(local("-conf", name, files)));
        }
        settings.putAll(generic.settings());
        return new HadoopGenericArguments(settings, List.of(), generic.jars(), generic.files(), generic.archives());
    }

    private static Map<String, String> configuration(Path file) {
        try {
            XmlReader.requireWithinLimit(Files.size(file), file.toString());
            return PropertyFileReader.read(Files.readAllBytes(file), file.toString());
        } catch (DefinitionException e) {
            throw new LadleException(e.place() + ": " + e.problem(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Path> jars(HadoopGenericArguments generic, LocalPathResolver files) {
        return generic.jars().stream()
                .flatMap(name -> jars(name, files).stream())
                .toList();
    }

    private static List<Path> jars(String name, LocalPathResolver files) {
        if (!name.endsWith("*")) {
            return List.of(local("-libjars", name, files));
        }
        Path folder = local("-libjars", name.substring(0, name.length() - 1) + ".", files);
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, "*.jar")) {
            List<Path> found = new ArrayList<>();
            entries.forEach(found::add);
            return found.stream().sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The form in which MapReduce takes files to ship. A name after {@code #} is the one that tasks see. */
    private static String uris(String flag, List<String> names, LocalPathResolver files) {
        return names.stream()
                .map(name -> {
                    String[] parts = name.split("#", 2);
                    String file = LocalPathResolver.isRemote(parts[0])
                            ? parts[0]
                            : local(flag, parts[0], files).toUri().toString();
                    return parts.length > 1 ? file + "#" + parts[1] : file;
                })
                .collect(Collectors.joining(","));
    }

    private static Path local(String flag, String name, LocalPathResolver files) {
        Path file = files.forReading(name);
        if (!Files.exists(file)) {
            throw new LadleException(flag + " names " + file + ", which does not exist");
        }
        return file;
    }
}
