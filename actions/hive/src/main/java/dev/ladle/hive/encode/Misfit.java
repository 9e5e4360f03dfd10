package dev.ladle.hive.encode;

/** A value that a Hive type cannot hold. The message is empty, or a colon and the reason. */
final class Misfit extends RuntimeException {
    Misfit() {
        super("");
    }

    Misfit(String reason) {
        super(": " + reason);
    }
}
