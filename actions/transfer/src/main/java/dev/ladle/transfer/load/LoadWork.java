package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Signals;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.FileErrors;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Work;
import java.io.IOException;
import java.util.Optional;

/** A load as a task on a cluster. It reports a failure as its result, along with what became of the table. */
public final class LoadWork implements Work {
    @Override
    public String run(String input, TransferContext context) {
        Order order = Json.read(input, Order.class);
        LoadTransaction load = new LoadTransaction(order, context);
        try {
            ExportResult result = load.run((database, loaded, evidence) -> {
                Optional<Signals> signals = database.dialect().writing().signals(database);
                if (signals.isPresent()) {
                    new CommitHandshake(signals.get(), database, order.id()).awaitPermission(loaded, evidence, context);
                }
            });
            return Json.write(new Report(Optional.of(result), load.effect(), Optional.empty()));
        } catch (TransferException e) {
            return Json.write(new Report(Optional.empty(), load.effect(), Optional.ofNullable(e.getMessage())));
        } catch (IOException e) {
            return Json.write(new Report(
                    Optional.empty(), load.effect(), Optional.of("Cannot read the input: " + FileErrors.describe(e))));
        }
    }

    record Report(Optional<ExportResult> result, Attempt.Effect effect, Optional<String> failure) {}
}
