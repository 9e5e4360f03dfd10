/** What a transfer's code may use of the process that it runs in, and how work travels to another process. */
@NullMarked
package dev.ladle.transfer.work;

import org.jspecify.annotations.NullMarked;
