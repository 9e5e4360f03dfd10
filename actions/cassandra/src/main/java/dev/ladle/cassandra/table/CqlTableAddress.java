package dev.ladle.cassandra.table;

import dev.ladle.cassandra.cluster.CassandraClusterAddress;

/** Where a table is, under the names that its user typed. As JSON it holds the password. */
public record CqlTableAddress(CassandraClusterAddress cluster, String keyspace, String table) {}
