/** Imports into Hive, exports from it, and the hive and hive2 actions, through HiveServer2. */
@NullMarked
package dev.ladle.hive;

import org.jspecify.annotations.NullMarked;
