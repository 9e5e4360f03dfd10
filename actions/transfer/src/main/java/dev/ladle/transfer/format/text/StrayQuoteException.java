package dev.ladle.transfer.format.text;

import dev.ladle.transfer.error.TransferException;

/** A quote that encloses no field. Sqoop writes such quotes bare. */
final class StrayQuoteException extends TransferException {
    static final String REMEDY =
            " Double a quote inside a field, or name its escape with --input-escaped-by. If another"
                    + " character separates the fields, name it with --input-fields-terminated-by. If quotes are ordinary text"
                    + " in this file, add --input-enclosed-by '\\000' (--enclosed-by on an import).";

    StrayQuoteException(String problem) {
        super(problem + REMEDY);
    }
}
