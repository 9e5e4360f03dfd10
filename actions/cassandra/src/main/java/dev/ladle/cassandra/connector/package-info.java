/** The tools cql-import and cql-export: their flags, and a Cassandra table as a transfer's destination and source. */
@NullMarked
package dev.ladle.cassandra.connector;

import org.jspecify.annotations.NullMarked;
