package dev.ladle.engine.settings;

import dev.ladle.engine.error.LadleException;
import dev.ladle.secrets.SecretNameClassifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;

/** Immutable named values. The text of an instance shows no value, as some are passwords. */
public final class Settings {
    private final Map<String, String> values;
    private final Map<String, String> installed;
    private final Set<String> overridden;

    public Settings(Map<String, String> values) {
        this.values = Map.copyOf(values);
        this.installed = this.values;
        this.overridden = Set.of();
    }

    private Settings(Settings weaker, Map<String, String> stronger) {
        Map<String, String> merged = new HashMap<>(weaker.values);
        merged.putAll(stronger);
        this.values = Map.copyOf(merged);
        this.installed = weaker.installed;
        this.overridden = new HashSet<>(weaker.overridden);
        overridden.addAll(stronger.keySet());
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    public boolean flag(String name, boolean otherwise) {
        String value = text(name).orElse(Boolean.toString(otherwise));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new LadleException(name + " must be true or false, not '" + value + "'");
        }
        return Boolean.parseBoolean(value);
    }

    public long number(String name, long otherwise) {
        String value = text(name).orElse(Long.toString(otherwise));
        try {
            return Long.parseLong(value);
        } catch (NumberFormatException e) {
            throw new LadleException(name + " must be a whole number, not '" + value + "'", e);
        }
    }

    /** A number that must lie between two bounds, both included. */
    public int number(String name, long otherwise, int least, int most) {
        long value = number(name, otherwise);
        if (value < least || value > most) {
            throw new LadleException(name + " must lie between " + least + " and " + most + ", not " + value);
        }
        return (int) value;
    }

    /** A size such as {@code 500m}. For {@code none} it is the largest that there is. */
    public long bytes(String name, String otherwise) {
        String size = text(name).orElse(otherwise);
        if (size.equals("none")) {
            return Long.MAX_VALUE;
        }
        if (!size.matches("(?i)\\d{1,18}|\\d{1,6}[kmgt]")) {
            throw new LadleException(name + " takes a size such as 500m or 5g, or none; not '" + size + "'");
        }
        return TraditionalBinaryPrefix.string2long(size);
    }

    /** These settings with some overridden. */
    public Settings with(Map<String, String> stronger) {
        return new Settings(this, stronger);
    }

    /** The installation's settings: these as they were before any {@link #with}. */
    public Settings installed() {
        return new Settings(installed);
    }

    /**
     * Whether a job, an action or a command has given this setting. A password that none of them has given is the
     * installation's, and may be sent only to the server that {@link #installed} names.
     */
    public boolean isOverridden(String name) {
        return overridden.contains(name);
    }

    /** These settings without passwords and keys, for a place where others can read them. */
    public Settings withoutSecrets() {
        Map<String, String> harmless = new HashMap<>(values);
        harmless.entrySet().removeIf(setting -> SecretNameClassifier.isSecret(setting.getKey(), setting.getValue()));
        return new Settings(harmless);
    }

    public Map<String, String> asMap() {
        return values;
    }
}
