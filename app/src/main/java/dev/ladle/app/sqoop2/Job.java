package dev.ladle.app.sqoop2;

import dev.ladle.metastore.jobs.JobName;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.saved.Registration;
import java.util.Map;

/**
 * A saved job that has a number.
 *
 * @param remarks the inputs that no flag holds
 */
record Job(JobName name, Registration registration, Command command, Map<String, String> remarks) {

    long id() {
        return registration.id();
    }

    String connection() {
        return command.required(Flag.CONNECTION);
    }
}
