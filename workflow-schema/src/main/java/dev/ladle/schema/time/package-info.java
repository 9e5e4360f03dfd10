/** Dates, zones, frequencies and SLAs as definitions write them. */
@NullMarked
package dev.ladle.schema.time;

import org.jspecify.annotations.NullMarked;
