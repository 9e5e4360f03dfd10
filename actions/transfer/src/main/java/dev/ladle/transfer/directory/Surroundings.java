package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.format.InputChecks;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Workers;
import java.util.Optional;

/** What all imports of one {@link Importer} work with. */
record Surroundings(
        TransferContext site,
        Workers workers,
        Journal journal,
        CursorLimits limits,
        InputChecks checks,
        Optional<CatalogTable> table) {}
