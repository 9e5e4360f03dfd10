/** The web console: its routes and pages. The templates are in src/main/jte. */
@NullMarked
package dev.ladle.app.console;

import org.jspecify.annotations.NullMarked;
