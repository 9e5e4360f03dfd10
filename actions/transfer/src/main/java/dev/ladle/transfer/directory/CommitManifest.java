package dev.ladle.transfer.directory;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.transfer.commit.Author;
import dev.ladle.transfer.cursor.CheckValueRanges;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.format.Layout;
import java.util.Optional;

/**
 * What a directory knows of the last commit that a cursor, or any import without one, made to it.
 *
 * @param subject a digest of the table or query, its condition and its check column
 * @param cursor where it stands, in a format with versions of its own
 * @param covered the check values that the cursor has read into this directory
 * @param nextPart numbers are not used twice, even when their files have been moved away
 * @param layout what the files hold
 * @param earlier the files of earlier commits that the directory should still hold. The first release did not
 *     record them. Nor does a table, which would have to list all its partitions to learn which are gone
 */
record CommitManifest(
        int version,
        String commit,
        Author author,
        long rows,
        DirectoryIntent receipt,
        Optional<String> cursorName,
        String subject,
        Optional<JsonNode> cursor,
        CheckValueRanges covered,
        int nextPart,
        Optional<Layout> layout,
        Optional<FileInventory> earlier) {
    static final int VERSION = 2;

    /** Whether the directory is a {@link CatalogTable}'s. */
    boolean ofTable() {
        return receipt.publication().entry().isPresent();
    }

    Optional<CursorState> readCursor() {
        return cursor.filter(JsonNode::isObject).map(json -> CursorState.read(json.toString(), "of commit " + commit));
    }

    String generation() {
        return receipt.publication().generation();
    }
}
