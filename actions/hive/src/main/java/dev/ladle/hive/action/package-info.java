/** The hive and hive2 actions. */
@NullMarked
package dev.ladle.hive.action;

import org.jspecify.annotations.NullMarked;
