package dev.ladle.engine.run;

import dev.ladle.engine.secrets.DefinitionMasker;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What a run was given, with passwords masked.
 *
 * @param file its definition's resolved path
 * @param xml that definition as it was when it was last read
 * @param step the instance or sub-workflow node that a workflow runs for, such as {@code ID@7}
 * @param kickOff a bundle's kick-off time
 * @param masker knows the run's passwords, for whatever else is shown of it
 */
public record Description(
        String file,
        String xml,
        Map<String, String> properties,
        Optional<String> step,
        Optional<Instant> kickOff,
        DefinitionMasker masker) {
    /** Masks a definition and its properties with what the masker knows and what they give away themselves. */
    public static Description of(String file, byte[] xml, Map<String, String> properties, DefinitionMasker masker) {
        masker.learn(xml, properties);
        return new Description(
                masker.mask(file),
                masker.maskXml(xml),
                masker.mask(properties),
                Optional.empty(),
                Optional.empty(),
                masker);
    }

    /** For those who may only look: with no property value that is not known to be harmless. */
    public Description restricted() {
        DefinitionMasker strict = masker.restricted();
        return new Description(strict.mask(file), strict.maskXml(xml), strict.mask(properties), step, kickOff, strict);
    }

    public Description with(Optional<String> newStep, Optional<Instant> newKickOff) {
        return new Description(file, xml, properties, newStep, newKickOff, masker);
    }
}
