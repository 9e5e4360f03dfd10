package dev.ladle.testing.destinations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.directory.DirectoryDestination;
import dev.ladle.transfer.directory.ImportTargetDirectory;
import dev.ladle.transfer.format.DataFileFinder;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.ManifestCheckOptions;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.storage.LocalFileStorage;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryDestinationTest extends DestinationSuite {
    @TempDir
    Path root;

    @Override
    protected Destination open(TransferEnvironment environment) throws IOException {
        ImportTargetDirectory target =
                ImportTargetDirectory.of(Location.of(root.resolve("out")), ImportTargetDirectory.Mode.APPEND);
        return DirectoryDestination.of(
                environment,
                target,
                FormatOptions.defaults(ZoneOffset.UTC),
                ManifestCheckOptions.ALL,
                Optional.empty());
    }

    @Override
    protected List<String> rows() throws IOException {
        List<String> rows = new ArrayList<>();
        for (InputFile file : DataFileFinder.below(new LocalFileStorage(), Location.of(root))) {
            Files.readAllLines(file.location().toPath()).forEach(line -> rows.add(line.replace(',', '|')));
        }
        return rows;
    }

    @Override
    protected List<String> leftovers() throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(Path::toString)
                    .filter(name -> name.contains(".ladle-staging"))
                    .toList();
        }
    }

    @Test
    void aRerunStopsIfItsFilesAreGoneAndTheSourceCannotReplayThem() throws IOException {
        runList("monday", 1, "INSERT|1|a");
        runList("monday again", 1, "INSERT|2|b");
        assertThat(rows()).containsExactly("1|a");

        Files.delete(root.resolve("out/part-m-00000"));

        assertThatThrownBy(() -> runList("monday again", 1, "INSERT|2|b"))
                .hasMessageContaining("cannot deliver its 1 rows again");
    }
}
