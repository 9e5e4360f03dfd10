package dev.ladle.transfer.format.text;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;

/** A quote that encloses no field. Sqoop writes such quotes bare. */
final class StrayQuoteException extends TransferException {
    static final String REMEDY = " Double a quote inside a field, or name its escape with "
            + TransferOption.INPUT_ESCAPED_BY + ". If another"
            + " character separates the fields, name it with " + TransferOption.INPUT_FIELDS_TERMINATED_BY
            + ". If quotes are ordinary text"
            + " in this file, add " + TransferOption.INPUT_ENCLOSED_BY + " '\\000' (" + TransferOption.ENCLOSED_BY
            + " on an import).";

    StrayQuoteException(String problem) {
        super(problem + REMEDY);
    }
}
