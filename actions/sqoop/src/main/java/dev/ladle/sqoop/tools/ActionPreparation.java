package dev.ladle.sqoop.tools;

import dev.ladle.engine.action.ActionContext;
import dev.ladle.schema.xml.Element;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;

/** The {@code <prepare>} of a workflow's action. */
record ActionPreparation(ActionContext action) implements PrepareAction {
    @Override
    public void run() {
        action.prepare().run();
    }

    @Override
    public boolean deletesFrom(Location directory) throws IOException {
        Transfers transfers = new Transfers(action.workplace(), Optional.empty());
        for (Element prepare : action.body().children("prepare")) {
            for (Element delete : prepare.children("delete")) {
                for (FileStatus match : action.workplace().files().matchesToDelete(delete.requiredAttribute("path"))) {
                    String deleted = transfers
                                    .canonical(new Location(match.getPath().toString()))
                                    .text() + "/";
                    String kept = directory.text() + "/";
                    boolean hidden = match.getPath().getName().matches("[._].*");
                    if (kept.startsWith(deleted) || (deleted.startsWith(kept) && !hidden)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }
}
