package dev.ladle.connector;

import dev.ladle.transfer.error.TransferOption;
import java.util.Locale;

/** Lets the messages of transfers name their options as the command line's flags. */
public final class TransferOptionFlagNames implements TransferOption.Spelling {
    @Override
    public String of(TransferOption option) {
        return "--" + option.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
