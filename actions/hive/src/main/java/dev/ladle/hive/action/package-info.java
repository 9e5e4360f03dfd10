/** The hive and hive2 actions, which read a script and run its statements one by one. */
@NullMarked
package dev.ladle.hive.action;

import org.jspecify.annotations.NullMarked;
