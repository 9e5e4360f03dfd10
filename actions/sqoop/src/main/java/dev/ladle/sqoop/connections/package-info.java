/** Logins that are saved under a name, and the limit on their use by all running commands. */
@NullMarked
package dev.ladle.sqoop.connections;

import org.jspecify.annotations.NullMarked;
