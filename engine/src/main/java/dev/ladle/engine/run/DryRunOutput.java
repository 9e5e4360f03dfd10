package dev.ladle.engine.run;

import java.util.List;

/**
 * An application as it would be submitted, in XML with passwords masked.
 *
 * @param instances a coordinator's first instances
 */
public record DryRunOutput(String definition, List<String> instances) {
    public DryRunOutput {
        instances = List.copyOf(instances);
    }
}
