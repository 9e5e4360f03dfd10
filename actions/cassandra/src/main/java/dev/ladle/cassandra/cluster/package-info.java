/** Reaches a Cassandra cluster: its nodes, the login and TLS. */
@NullMarked
package dev.ladle.cassandra.cluster;

import org.jspecify.annotations.NullMarked;
