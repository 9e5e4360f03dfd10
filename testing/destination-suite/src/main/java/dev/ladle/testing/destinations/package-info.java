/** The tests that every destination of a transfer must pass. */
@NullMarked
package dev.ladle.testing.destinations;

import org.jspecify.annotations.NullMarked;
