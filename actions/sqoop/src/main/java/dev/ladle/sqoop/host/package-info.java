/** Gives Sqoop's tools what their transfers need from the engine. */
@NullMarked
package dev.ladle.sqoop.host;

import org.jspecify.annotations.NullMarked;
