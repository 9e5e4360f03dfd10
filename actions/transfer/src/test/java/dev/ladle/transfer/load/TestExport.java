package dev.ladle.transfer.load;

import dev.ladle.engine.task.TaskRunner;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.directory.FileExportSource;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.ManifestCheckOptions;
import dev.ladle.transfer.pipeline.Committer;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** An export that a test has yet to run. */
public record TestExport(
        ConnectionOptions connection,
        TargetTable target,
        Function<TransferEnvironment, Source> supply,
        boolean validate,
        boolean rounds) {
    public TestExport(
            ConnectionOptions connection,
            TargetTable target,
            Function<TransferEnvironment, Source> supply,
            boolean validate) {
        this(connection, target, supply, validate, false);
    }

    public TestExport(
            ConnectionOptions connection, TargetTable target, Location files, FormatOptions format, boolean validate) {
        this(
                connection,
                target,
                environment -> new FileExportSource(
                        environment,
                        files,
                        format,
                        target.procedure().isPresent() || !target.columns().isEmpty(),
                        ManifestCheckOptions.ALL),
                validate);
    }

    TestExport withRounding(boolean accepted) {
        return new TestExport(connection, target, supply, validate, accepted);
    }

    public TransferResult run(TestSite site) throws IOException {
        try (TestCommits commits = new TestCommits()) {
            return run(site, site, commits, UnaryOperator.identity());
        }
    }

    TransferResult run(TestSite site, TaskRunner tasks, TestCommits commits, UnaryOperator<Load> around)
            throws IOException {
        TransferEnvironment environment = commits.environment(site, tasks);
        TableDestination table = new TableDestination(environment, connection, target, validate, rounds);
        Destination watched = new Destination() {
            @Override
            public Traits traits() {
                return table.traits();
            }

            @Override
            public Load begin(Request request) throws IOException {
                commits.ids().add(request.commit());
                return around.apply(table.begin(request));
            }

            @Override
            public Committer committer() {
                return table.committer();
            }
        };
        return Transfer.run(environment, supply.apply(environment), watched, PrepareAction.NONE);
    }
}
