/** The behaviour suite that every job storage must pass. */
@NullMarked
package dev.ladle.testing.jobs;

import org.jspecify.annotations.NullMarked;
