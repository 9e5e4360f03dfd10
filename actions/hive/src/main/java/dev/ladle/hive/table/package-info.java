/** What Hive knows of a table, and the statements that ask for it or change it. */
@NullMarked
package dev.ladle.hive.table;

import org.jspecify.annotations.NullMarked;
