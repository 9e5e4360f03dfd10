/**
 * The contracts that every transfer runs on. A {@code Source} plans a {@code Scan}, a {@code Destination} begins a
 * {@code Load}, and {@code Transfer} takes the two through the commit protocol.
 */
@NullMarked
package dev.ladle.transfer.pipeline;

import org.jspecify.annotations.NullMarked;
