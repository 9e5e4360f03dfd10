package dev.ladle.sqoop.connections;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.source.ReadThrottle;

/** How many database sessions a command needs at least, and how many it can use. */
public record DatabaseSessionDemand(int least, int most) {

    public static DatabaseSessionDemand of(SqoopCommand command, Workplace workplace) {
        if (!Flag.NUM_MAPPERS.belongsTo(command.tool())) {
            return new DatabaseSessionDemand(1, 1);
        }
        int least = workplace.tasks().remote() && !command.has(Flag.TARGET_CONNECTION) ? 2 : 1;
        long readers =
                Math.min(command.mappers(), command.number(Flag.MAX_READERS).orElse(Long.MAX_VALUE));
        long useful =
                command.runs(Tool.EXPORT) || readers == 1 ? least : readers + ReadThrottle.SESSIONS_BESIDE_READERS;
        return new DatabaseSessionDemand(least, (int)
                Math.min(useful, command.number(Flag.MAX_CONNECTIONS).orElse(Long.MAX_VALUE)));
    }

    /** {@code source} names what sets the limit, and starts the error message. */
    public void requireWithin(long limit, String source) {
        if (limit < least) {
            throw new LadleException(source + " allows one session, and a transfer on a cluster needs two: one for its"
                    + " task and one for its plan. Allow two, or set ladle.runner=local");
        }
    }
}
