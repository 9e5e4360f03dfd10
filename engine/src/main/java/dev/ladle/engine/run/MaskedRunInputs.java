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
public record MaskedRunInputs(
        String file,
        String xml,
        Map<String, String> properties,
        Optional<String> step,
        Optional<Instant> kickOff,
        DefinitionMasker masker) {
    /** Masks a definition and its properties with the passwords that the masker knows, and those found in them. */
    public static MaskedRunInputs of(String file, byte[] xml, Map<String, String> properties, DefinitionMasker masker) {
        masker.learn(xml, properties);
        return new MaskedRunInputs(
                masker.mask(file),
                masker.maskXml(xml),
                masker.mask(properties),
                Optional.empty(),
                Optional.empty(),
                masker);
    }

    /** The view for read-only tokens, which hides every property value that is not known to be harmless. */
    public MaskedRunInputs restricted() {
        DefinitionMasker strict = masker.restricted();
        return new MaskedRunInputs(
                strict.mask(file), strict.maskXml(xml), strict.mask(properties), step, kickOff, strict);
    }

    public MaskedRunInputs with(Optional<String> newStep, Optional<Instant> newKickOff) {
        return new MaskedRunInputs(file, xml, properties, newStep, newKickOff, masker);
    }
}
