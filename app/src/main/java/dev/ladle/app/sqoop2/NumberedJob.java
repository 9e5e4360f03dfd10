package dev.ladle.app.sqoop2;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.metastore.jobs.JobName;
import dev.ladle.sqoop.saved.Sqoop2Metadata;
import java.util.Map;

/**
 * A saved job that has a number.
 *
 * @param remarks the inputs that no flag holds
 */
record NumberedJob(JobName name, Sqoop2Metadata registration, SqoopCommand command, Map<String, String> remarks) {

    long id() {
        return registration.id();
    }

    String connection() {
        return command.required(Flag.CONNECTION);
    }
}
