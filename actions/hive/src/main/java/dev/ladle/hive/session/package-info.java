/** Finds HiveServer2, connects to it, and runs statements there. */
@NullMarked
package dev.ladle.hive.session;

import org.jspecify.annotations.NullMarked;
