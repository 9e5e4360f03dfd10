/** Transfers, saved jobs and cursors for programs that embed Ladle. Start at {@link dev.ladle.sqoop.api.TransferClient}. */
@NullMarked
package dev.ladle.sqoop.api;

import org.jspecify.annotations.NullMarked;
