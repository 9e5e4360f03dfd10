/** Reads Hive scripts, and runs their statements one by one. */
@NullMarked
package dev.ladle.hive.script;

import org.jspecify.annotations.NullMarked;
