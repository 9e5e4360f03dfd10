/** The shell, java and ssh actions, which run a user's program so that it cannot outlive its action. */
@NullMarked
package dev.ladle.basic.program;

import org.jspecify.annotations.NullMarked;
