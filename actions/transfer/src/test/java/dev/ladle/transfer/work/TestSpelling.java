package dev.ladle.transfer.work;

import dev.ladle.transfer.error.TransferOption;
import java.util.Locale;

/** Lets the messages of transfers name their options as the command line's flags. */
public final class TestSpelling implements TransferOption.Spelling {
    @Override
    public String of(TransferOption option) {
        return "--" + option.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
