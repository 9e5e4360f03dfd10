package dev.ladle.secrets;

/** A stretch of a text, from {@code start} up to but not including {@code end}. */
public record TextSpan(int start, int end) {
    public String of(String text) {
        return text.substring(start, end);
    }
}
