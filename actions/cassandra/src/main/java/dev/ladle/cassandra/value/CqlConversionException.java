package dev.ladle.cassandra.value;

/** A value that another type cannot hold exactly. The message follows the value, as in "'x' is not a number". */
public final class CqlConversionException extends RuntimeException {
    CqlConversionException(String problem) {
        super(problem);
    }
}
