package dev.ladle.metastore.jobs;

import java.util.List;
import java.util.Map;

/**
 * A saved command. All but its name is stored encrypted.
 *
 * @param arguments the tool's name and its flags. A recorded password is the secret named {@link SavedJobName#key()}
 * @param settings the {@code -D} settings that it was saved with
 */
public record SavedJob(SavedJobName name, List<String> arguments, Map<String, String> settings) {
    public SavedJob {
        arguments = List.copyOf(arguments);
        settings = Map.copyOf(settings);
    }

    @Override
    public String toString() {
        return name.key();
    }
}
