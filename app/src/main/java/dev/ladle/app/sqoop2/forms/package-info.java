/** The forms of Sqoop 2's generic JDBC connector: their JSON, their checks, and what they stand for. */
@NullMarked
package dev.ladle.app.sqoop2.forms;

import org.jspecify.annotations.NullMarked;
