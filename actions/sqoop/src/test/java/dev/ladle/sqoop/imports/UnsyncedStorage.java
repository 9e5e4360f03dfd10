package dev.ladle.sqoop.imports;

import dev.ladle.transfer.storage.LocalFileStorage;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;

/** Local files without the syncs, on which a sweep of thousands of commits would spend most of its time. */
final class UnsyncedStorage implements Storage {
    private final Storage local = new LocalFileStorage();

    @Override
    public Optional<Entry> find(Location location) throws IOException {
        return local.find(location);
    }

    @Override
    public Location canonical(Location location) throws IOException {
        return local.canonical(location);
    }

    @Override
    public List<Entry> list(Location directory) throws IOException {
        return local.list(directory);
    }

    @Override
    public List<Entry> glob(Location pattern) throws IOException {
        return local.glob(pattern);
    }

    @Override
    public SeekableByteChannel read(Location file) throws IOException {
        return local.read(file);
    }

    @Override
    public OutputStream create(Location file) throws IOException {
        createDirectories(file.parent());
        return Files.newOutputStream(file.toPath(), StandardOpenOption.CREATE_NEW);
    }

    @Override
    public void createDirectories(Location directory) throws IOException {
        Files.createDirectories(directory.toPath());
    }

    @Override
    public void rename(Location from, Location to) throws IOException {
        Files.move(from.toPath(), to.toPath());
    }

    @Override
    public void delete(Location location) throws IOException {
        local.delete(location);
    }
}
