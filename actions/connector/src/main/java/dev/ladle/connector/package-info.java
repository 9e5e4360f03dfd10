/** The contract for connectors: their tools and flags, and the parsed command that they are given. */
@NullMarked
package dev.ladle.connector;

import org.jspecify.annotations.NullMarked;
