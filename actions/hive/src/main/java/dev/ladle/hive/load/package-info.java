/** Sqoop's imports into Hive tables and exports from them, and the create-hive-table tool. */
@NullMarked
package dev.ladle.hive.load;

import org.jspecify.annotations.NullMarked;
