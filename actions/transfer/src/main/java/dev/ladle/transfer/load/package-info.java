/** A database table as the destination of a transfer, loaded in one transaction. */
@NullMarked
package dev.ladle.transfer.load;

import org.jspecify.annotations.NullMarked;
