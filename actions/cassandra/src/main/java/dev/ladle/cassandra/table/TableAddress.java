package dev.ladle.cassandra.table;

import dev.ladle.cassandra.cluster.Cluster;

/** Where a table is, under the names that its user typed. As JSON it holds the password. */
public record TableAddress(Cluster cluster, String keyspace, String table) {}
