/** Sqoop 1.99.3's REST API, over named connections, saved jobs and the engine. */
@NullMarked
package dev.ladle.app.sqoop2;

import org.jspecify.annotations.NullMarked;
