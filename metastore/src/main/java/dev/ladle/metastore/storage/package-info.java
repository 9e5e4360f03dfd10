/** Where a job store keeps its entries: the contract, and its implementation in the metastore. */
@NullMarked
package dev.ladle.metastore.storage;

import org.jspecify.annotations.NullMarked;
