/** Decides which names and which parts of a text hold a password. Every module that hides passwords asks here. */
@NullMarked
package dev.ladle.secrets;

import org.jspecify.annotations.NullMarked;
