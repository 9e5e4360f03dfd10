package dev.ladle.engine.yarn;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Packs files so that the same content always gives the same bytes. */
final class ReproducibleZip {
    private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private ReproducibleZip() {}

    /** Packs the given files and directories under their names below {@code base}, following links. */
    static void write(Path base, List<Path> members, OutputStream out) throws IOException {
        Set<Path> tree = new TreeSet<>();
        for (Path member : members) {
            try (Stream<Path> walk = Files.walk(base.resolve(member), FileVisitOption.FOLLOW_LINKS)) {
                walk.filter(path -> !path.equals(base) && Files.exists(path)).forEach(tree::add);
            }
        }
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out))) {
            zip.setLevel(Deflater.BEST_SPEED);
            for (Path path : tree) {
                boolean directory = Files.isDirectory(path);
                ZipEntry entry = new ZipEntry(base.relativize(path) + (directory ? "/" : ""));
                entry.setTimeLocal(FIXED_TIME);
                zip.putNextEntry(entry);
                if (!directory) {
                    Files.copy(path, zip);
                }
            }
        }
    }
}
