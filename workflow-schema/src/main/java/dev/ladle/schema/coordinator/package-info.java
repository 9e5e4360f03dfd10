/** Coordinators and their bundles: when instances are due, which data they wait for and what they start. */
@NullMarked
package dev.ladle.schema.coordinator;

import org.jspecify.annotations.NullMarked;
