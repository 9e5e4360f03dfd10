package dev.ladle.sqoop.host;

import dev.ladle.metastore.jobs.CursorPages;
import dev.ladle.transfer.cursor.index.IndexPageStore;
import dev.ladle.transfer.error.TransferException;
import java.util.Map;
import java.util.Set;

/** The pages of one epoch of a cursor, in the job store. */
record StorePages(CursorPages store, String token, CursorPages.User user) implements IndexPageStore {
    @Override
    public Set<String> names() {
        return store.names(user.epoch());
    }

    @Override
    public String read(String name) {
        return store.find(user.epoch(), name)
                .orElseThrow(() -> new TransferException("A part of the cursor " + user.cursor()
                        + " was deleted during the import. Nothing was imported."));
    }

    @Override
    public void write(Map<String, String> pages) {
        store.put(token, user, pages);
    }

    @Override
    public void retain(Set<String> names) {
        store.retain(token, user, names);
    }
}
