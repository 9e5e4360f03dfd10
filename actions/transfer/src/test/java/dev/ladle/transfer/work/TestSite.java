package dev.ladle.transfer.work;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunner;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.directory.DirectoryDestination;
import dev.ladle.transfer.directory.ImportTargetDirectory;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.ManifestCheckOptions;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.source.TableReadOptions;
import dev.ladle.transfer.sqlsource.DatabaseTableSource;
import dev.ladle.transfer.sqlsource.DatabaseTableSourceSpec;
import dev.ladle.transfer.storage.LocalFileStorage;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A site on local files that keeps its messages, and runs parts one after another on the calling thread. */
public final class TestSite implements TransferContext, TaskRunner {
    private final Path directory;
    private final List<String> messages = new CopyOnWriteArrayList<>();

    public TestSite(Path directory) {
        this.directory = directory;
    }

    public List<String> messages() {
        return messages;
    }

    @Override
    public Storage storage() {
        return new LocalFileStorage();
    }

    @Override
    public ClassLoader classLoader() {
        return getClass().getClassLoader();
    }

    @Override
    public Path workingDirectory() {
        return directory;
    }

    @Override
    public Monitor monitor() {
        return new Monitor() {
            @Override
            public void info(String message) {
                messages.add(message);
            }

            @Override
            public void warn(String message) {
                messages.add(message);
            }

            @Override
            public void rows(long added) {}
        };
    }

    @Override
    public Cancellation cancellation() {
        return new Cancellation();
    }

    @Override
    public List<String> run(TaskJob job) {
        return job.inputs().stream()
                .map(input -> PortableTask.EntryPoint.run(input, this))
                .toList();
    }

    /** Imports into a new directory, and validates the count. */
    public void importTo(Location directory, ConnectionOptions connection, TableReadOptions rows, FormatOptions format)
            throws IOException {
        try (TestCommits commits = new TestCommits()) {
            TransferEnvironment environment = commits.environment(this, this);
            Transfer.run(
                    environment,
                    new DatabaseTableSource(
                            environment,
                            new DatabaseTableSourceSpec(connection, rows, Optional.empty(), format.zone(), true),
                            CursorLimits.DEFAULT),
                    DirectoryDestination.of(
                            environment,
                            ImportTargetDirectory.of(directory, ImportTargetDirectory.Mode.CREATE),
                            format,
                            ManifestCheckOptions.ALL,
                            Optional.empty()),
                    PrepareAction.NONE);
        }
    }

    @Override
    public boolean remote() {
        return false;
    }
}
