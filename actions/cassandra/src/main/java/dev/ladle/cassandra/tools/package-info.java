/** The tools cql-import and cql-export: their flags, turned into transfer plans. */
@NullMarked
package dev.ladle.cassandra.tools;

import org.jspecify.annotations.NullMarked;
