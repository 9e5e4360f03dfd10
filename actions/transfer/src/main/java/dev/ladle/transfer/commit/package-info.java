/** The commit log in the job store, and the leases that let one transfer at a time write to a destination. */
@NullMarked
package dev.ladle.transfer.commit;

import org.jspecify.annotations.NullMarked;
