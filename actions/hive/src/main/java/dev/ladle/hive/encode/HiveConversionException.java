package dev.ladle.hive.encode;

/** A value that a Hive type cannot hold. The message is empty, or a colon and the reason. */
final class HiveConversionException extends RuntimeException {
    HiveConversionException() {
        super("");
    }

    HiveConversionException(String reason) {
        super(": " + reason);
    }
}
