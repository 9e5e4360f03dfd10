/** Completion of commands and flags in a shell. */
@NullMarked
package dev.ladle.app.completion;

import org.jspecify.annotations.NullMarked;
