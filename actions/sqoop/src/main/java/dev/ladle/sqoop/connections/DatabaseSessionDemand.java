package dev.ladle.sqoop.connections;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.mirror.MirrorSpec;
import dev.ladle.transfer.source.ReadThrottle;

/**
 * How many database sessions a command needs at least, and how many it can use.
 *
 * @param need a clause that says why it needs more than one, if it does
 */
public record DatabaseSessionDemand(int least, int most, String need) {

    /** Beside the log's own, one reads tables and one watches for changes of their definitions. */
    private static final int LEAST_FOR_A_LOG = MirrorSpec.LOG_CONNECTIONS + 2;

    private static final String NEED_OF_A_LOG =
            Flag.INCREMENTAL + " log needs " + LEAST_FOR_A_LOG + ": two for the log, and two for the snapshot";
    private static final String NEED_OF_A_CLUSTER =
            "a transfer on a cluster needs two: one for its task and one for its plan. Allow two, or set ladle.runner=local";

    /** For work that can do with one session or none. */
    public DatabaseSessionDemand(int least, int most) {
        this(least, most, "");
    }

    public static DatabaseSessionDemand of(SqoopCommand command, Workplace workplace) {
        if (!Flag.NUM_MAPPERS.belongsTo(command.tool())) {
            return new DatabaseSessionDemand(1, 1);
        }
        long readers =
                Math.min(command.mappers(), command.number(Flag.MAX_READERS).orElse(Long.MAX_VALUE));
        long limit = command.number(Flag.MAX_CONNECTIONS).orElse(Long.MAX_VALUE);
        if (command.chooses(Flag.INCREMENTAL, "log")) {
            return new DatabaseSessionDemand(
                    LEAST_FOR_A_LOG, (int) Math.min(readers + LEAST_FOR_A_LOG - 1, limit), NEED_OF_A_LOG);
        }
        boolean remote = readsOnCluster(command, workplace);
        int least = remote ? 2 : 1;
        if (command.runs(Tool.IMPORT_ALL_TABLES) && !remote) {
            return new DatabaseSessionDemand(
                    least, AllTablesParallelism.of(command).reads().sessions());
        }
        long useful =
                command.runs(Tool.EXPORT) || readers == 1 ? least : readers + ReadThrottle.SESSIONS_BESIDE_READERS;
        return new DatabaseSessionDemand(least, (int) Math.min(useful, limit), remote ? NEED_OF_A_CLUSTER : "");
    }

    /** A copy into another database runs in this process, whatever the runner. */
    public static boolean readsOnCluster(SqoopCommand command, Workplace workplace) {
        return workplace.tasks().remote() && !command.has(Flag.TARGET_CONNECTION);
    }

    /** {@code source} names what sets the limit, and starts the error message. */
    public void requireWithin(long limit, String source) {
        if (limit < least) {
            throw new LadleException(
                    source + " allows " + (limit == 1 ? "one session" : limit + " sessions") + ", and " + need);
        }
    }
}
