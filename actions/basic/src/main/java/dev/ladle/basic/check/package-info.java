/** Lets validation use the same parsers as a run. */
@NullMarked
package dev.ladle.basic.check;

import org.jspecify.annotations.NullMarked;
