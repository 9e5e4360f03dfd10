/** The tools cql-import and cql-export: their flags, and the connector that runs them. */
@NullMarked
package dev.ladle.cassandra.tools;

import org.jspecify.annotations.NullMarked;
