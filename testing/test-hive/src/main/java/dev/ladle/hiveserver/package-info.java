/** A real HiveServer2 for tests, in a JVM of its own. */
@NullMarked
package dev.ladle.hiveserver;

import org.jspecify.annotations.NullMarked;
