package dev.ladle.transfer.cursor;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;

/** One end of a range of check values: just before a value, just after it, or below or above all values. */
public record Bound(Side side, BigDecimal value) implements Comparable<Bound> {
    public static final Bound LOWEST = new Bound(Side.LOWEST, BigDecimal.ZERO);
    public static final Bound HIGHEST = new Bound(Side.HIGHEST, BigDecimal.ZERO);

    public Bound {
        value = value.stripTrailingZeros();
    }

    public static Bound before(BigDecimal value) {
        return new Bound(Side.BEFORE, value);
    }

    public static Bound after(BigDecimal value) {
        return new Bound(Side.AFTER, value);
    }

    /** Reads what {@link #toString} wrote. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Bound parse(String text) {
        String[] words = text.split(" ", 2);
        return new Bound(Side.valueOf(words[0]), words.length > 1 ? new BigDecimal(words[1]) : BigDecimal.ZERO);
    }

    boolean finite() {
        return side == Side.BEFORE || side == Side.AFTER;
    }

    public boolean above(Bound other) {
        return compareTo(other) > 0;
    }

    public Bound max(Bound other) {
        return above(other) ? this : other;
    }

    public Bound min(Bound other) {
        return above(other) ? other : this;
    }

    @Override
    public int compareTo(Bound other) {
        int byValue = finite() && other.finite() ? value.compareTo(other.value) : 0;
        return byValue != 0 ? byValue : side.compareTo(other.side);
    }

    /** The stored form, such as {@code AFTER 17}. */
    @JsonValue
    @Override
    public String toString() {
        return finite() ? side + " " + value.toPlainString() : side.name();
    }

    /** In rising order. */
    public enum Side {
        LOWEST,
        BEFORE,
        AFTER,
        HIGHEST
    }
}
