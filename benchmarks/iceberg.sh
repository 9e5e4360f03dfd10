# shellcheck shell=bash disable=SC2154
# The works of benchmarks/run that write an Iceberg table, in a Hadoop catalog on local disk.

into_iceberg=(--iceberg-table shop.lineitem --warehouse-dir "$out" -m 2)
small_heap=(env LADLE_OPTS=-Xmx256m)

# Sets $spark_sql to a Spark that runs statements, with the catalog lake and a view called source of the given table or subquery.
use_spark_sql() {
  local module=$root/testing/test-spark
  spark_sql=()
  runs_peer Spark || return 0
  quietly mvn --batch-mode --file "$module/pom.xml" compile dependency:build-classpath -Dmdep.outputFile="$scratch/classpath"
  spark_sql=("${spark_java[@]}" -Dspark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog
    -Dspark.sql.catalog.lake.type=hadoop -Dspark.sql.catalog.lake.warehouse="$out"
    -cp "$module/target/classes:$(<"$scratch/classpath")" dev.ladle.testspark.SparkSql
    "CREATE TEMPORARY VIEW source USING jdbc OPTIONS (url '$pg_url', user '$PGUSER', password '$PGPASSWORD', dbtable '$1',
      partitionColumn 'id', lowerBound 1, upperBound $rows, numPartitions 2, fetchsize 10000, preferTimestampNTZ true)")
}

work_iceberg_load() {
  pg_table lineitem
  use_spark_sql lineitem
  local work="PostgreSQL to Iceberg" check="files_hold lineitem iceberg"
  local import=("${small_heap[@]}" "$ladle" import "${pg[@]}" --table lineitem)
  measure "$work" Ladle no_output "$check" "${import[@]}" "${into_iceberg[@]}"
  measure "$work" "Ladle, to Parquet files" no_output "files_hold lineitem parquet" \
    "${import[@]}" --as-parquetfile "${into_out[@]}"
  measure "$work" Spark no_output "$check" "${spark_sql[@]}" \
    "CREATE TABLE lake.shop.lineitem USING iceberg TBLPROPERTIES ('write.parquet.compression-codec' = 'snappy') AS TABLE source"
}

stale_table() { no_output && cp -a "$scratch/stale" "$out"; }

# Each run starts from the same table, in which every hundredth row is out of date. Both tools merge on read.
work_iceberg_upsert() {
  pg_table lineitem
  local work="Upsert of 1% into Iceberg" check="files_hold lineitem iceberg" changed="id % 100 = 0"
  use_spark_sql "(SELECT * FROM lineitem WHERE $changed) changed"
  no_output && quietly "$ladle" import "${pg[@]}" "${into_iceberg[@]}" --split-by id --query "
    SELECT id, orderkey, partkey, suppkey, linenumber, quantity, extendedprice, discount, tax, returnflag, linestatus,
      shipdate, commitdate, updated_at, shipmode, CASE WHEN $changed THEN 'stale' ELSE remark END AS remark
    FROM lineitem WHERE \$CONDITIONS"
  mv "$out" "$scratch/stale"
  measure "$work" Ladle stale_table "$check" \
    "${small_heap[@]}" "$ladle" import "${pg[@]}" --table lineitem --where "$changed" --merge-key id "${into_iceberg[@]}"
  measure "$work" Spark stale_table "$check" "${spark_sql[@]}" \
    "MERGE INTO lake.shop.lineitem t USING source s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
}
