package dev.ladle.app.toy;

import dev.ladle.testing.destinations.DestinationSuite;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

class ToyDestinationTest extends DestinationSuite {
    @TempDir
    Path directory;

    @Override
    protected Destination open(TransferEnvironment environment) {
        return new ToyDestination(environment.storage(), Location.of(directory));
    }

    @Override
    protected List<String> rows() throws IOException {
        return rowsIn(directory);
    }

    @Override
    protected List<String> leftovers() {
        return Stream.of(directory.toFile().list())
                .filter(name -> name.startsWith("_"))
                .toList();
    }

    /** Replays the batches in order. An insert replaces nothing, so that a repeated row shows. */
    static List<String> rowsIn(Path directory) throws IOException {
        List<String> rows = new ArrayList<>();
        for (String file : Stream.of(directory.toFile().list())
                .filter(name -> !name.startsWith("_"))
                .sorted()
                .toList()) {
            for (String line : Files.readAllLines(directory.resolve(file))) {
                String[] fields = line.split("\\|", 4);
                if (!fields[1].equals("INSERT")) {
                    rows.removeIf(row -> row.startsWith(fields[2] + "|"));
                }
                if (!fields[1].equals("DELETE")) {
                    rows.add(fields[2] + "|" + fields[3]);
                }
            }
        }
        return rows;
    }
}
