package dev.ladle.sqoop.tools;

import dev.ladle.connector.TransferConnector;
import dev.ladle.engine.action.ActionResult;
import java.io.IOException;

/**
 * Runs the commands whose rows go to, or come from, a system that has a driver of its own. */
public interface Connector extends TransferConnector {

    /**
     * Runs a command that has passed Sqoop's own rules, and runs {@link ToolInvocation#prepare} before it writes. After a crash
     * it is called again with the same origin.
     */
    ActionResult run(ToolInvocation call) throws IOException;

    /** Whether what a command that succeeded has delivered is still as it left it. */
    default boolean outputIntact(ToolInvocation call) throws IOException {
        return true;
    }
}
