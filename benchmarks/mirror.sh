# shellcheck shell=bash disable=SC2034,SC2154
# The works of benchmarks/run in which a saved job mirrors a database into Iceberg. Each has a database of its own.

changes=${CHANGES:-1000000}
columns="orderkey, partkey, suppkey, linenumber, quantity, extendedprice, discount, tax, returnflag, linestatus, shipdate,
  commitdate, updated_at, shipmode, remark"

# new_postgresql_source DATABASE ROWS: makes a database with the table lineitem, and sets the variables that start with source.
new_postgresql_source() {
  psql -qX -d postgres -c "CREATE DATABASE $1"
  source_name=PostgreSQL source_database=$1
  source_login=(--connect "${pg_url%bench}$1" --username "$PGUSER")
  source_client=(psql -qXAt -F $'\t' -v ON_ERROR_STOP=1 -v FETCH_COUNT=10000 -d "$1")
  source_peer=(postgresql "$PGHOST" "$PGPORT" "$PGUSER" "$scratch/password" "$1")
  printf %s "$PGPASSWORD" >password
  sed "s/5000000/$2/" "$here/lineitem-postgresql.sql" | "${source_client[@]}"
}

new_mariadb_source() {
  use_mariadb
  "${my_client[@]}" -e "CREATE DATABASE $1"
  source_name=MariaDB source_database=$1
  source_login=(--connect "${my_url/bench/$1}" --username "$my_user")
  source_client=("${my_client[@]}" --database "$1" --quick --comments)
  source_peer=(mariadb "$MYSQL_HOST" "$MYSQL_TCP_PORT" "$my_user" "$scratch/password" "$1")
  printf %s "$my_password" >password
  sed "s/5000000/$2/" "$here/lineitem-mysql.sql" | "${source_client[@]}" >/dev/null
}

# source_checksum NAME TABLE...: notes what the tables hold together, for files_hold.
source_checksum() {
  empty_output && printf 'SELECT * FROM %s;\n' "${@:2}" | "${source_client[@]}" >"$out/data"
  checksum tsv >"$1.checksum"
  no_output
}

# start_mirror JOB TABLES [MODE]: saves a job, and has it make its first copy.
start_mirror() {
  quietly "$ladle" job --create "$1" -- import-all-tables "${source_login[@]}" --password-file "file://$scratch/password" \
    --include-tables "$2" --incremental "${3:-log}" --iceberg-namespace shop --warehouse-dir "$scratch/files/$1"
  quietly "${small_heap[@]}" "$ladle" job --exec "$1"
}

# measure_mirror WORK TOOL JOB CHECKSUM: one run.
measure_mirror() {
  local repeats=1 out=$scratch/files/$3
  measure "$1" "$2" : "files_hold $4 iceberg" "${small_heap[@]}" "$ladle" job --exec "$3"
}

end_mirror() {
  quietly "$ladle" job --delete "$1"
  rm -rf "$scratch/files/$1"
}

# make_changes COUNT: each transaction inserts 500 rows, updates 400 at a scattered place, and deletes 100. The file
# "changed" gets the number of changes of each kind, and the sum of their keys.
make_changes() {
  awk -v transactions=$(($1 / 1000)) -v rows="$changes" -v columns="${columns//$'\n'/}" 'BEGIN {
    for (t = 0; t < transactions; t++) {
      added = rows + 500 * t; model = 500 * t % rows; updated = 500 * (t * 7919 % (rows / 500 + t)); deleted = 500 * t
      printf "BEGIN; INSERT INTO lineitem SELECT id + %d, %s FROM model WHERE id > %d AND id <= %d;\n",
        added - model, columns, model, model + 500
      printf "UPDATE lineitem SET quantity = quantity + 1 WHERE id > %d AND id <= %d AND id %% 5 <> 0;\n", updated, updated + 500
      printf "DELETE FROM lineitem WHERE id > %d AND id <= %d AND id %% 5 = 0; COMMIT;\n", deleted, deleted + 500
      keys += 500 * added + 400 * updated + 100 * deleted + 500 * 501
    }
    printf "%d %d %d %.0f\n", 500 * transactions, 400 * transactions, 100 * transactions, keys >"changed"
  }' | "${source_client[@]}"
}

# Sets $debezium and $tuned_debezium to the peer, which takes a reader's name, the number of changes to read, and settings.
use_debezium() {
  build debezium-peer
  local program=(-cp "$here/debezium-peer/target/classes:$here/debezium-peer/target/lib/*" DebeziumRead "${source_peer[@]}")
  debezium=(java -Xmx256m "${program[@]}")
  tuned_debezium=(java -Xmx2g -XX:+UseParallelGC "${program[@]}")
}

debezium_read_all() {
  [ "$(tail -n 1 "$scratch/log")" = "$(cat changed)" ] ||
    { echo "Debezium read $(tail -n 1 "$scratch/log"), not $(cat changed)" >&2 && exit 1; }
}

# measure_debezium WORK READER COUNT: one run with Ladle's heap and default settings, and one with more of everything.
measure_debezium() {
  local repeats=1
  measure "$1" Debezium : debezium_read_all "${debezium[@]}" "$2" "$3"
  measure "$1" "Debezium, tuned" : debezium_read_all \
    "${tuned_debezium[@]}" "$2_tuned" "$3" max.batch.size 8192 max.queue.size 32768 poll.interval.ms 10
  [ "$source_name" != PostgreSQL ] ||
    quietly "${source_client[@]}" -c "SELECT pg_drop_replication_slot('$2'), pg_drop_replication_slot('$2_tuned')"
}

# log_changes COUNT RUNS PEER_RUNS: a reader cannot go back in the log, so each run has its own, which starts before the changes.
log_changes() {
  local work="$1 changes from $source_name" run
  "${source_client[@]}" <<<"CREATE TABLE model AS SELECT * FROM lineitem; ALTER TABLE model ADD PRIMARY KEY (id);"
  [ "$3" -eq 0 ] || use_debezium
  for ((run = 1; run <= $2; run++)); do start_mirror "$source_database$run" lineitem; done
  for ((run = 1; run <= $3; run++)); do
    quietly "${debezium[@]}" "$source_database$run" 0 && quietly "${debezium[@]}" "$source_database${run}_tuned" 0
  done
  make_changes "$1"
  # PostgreSQL would otherwise do this in the background, during whichever run comes first.
  [ "$source_name" != PostgreSQL ] || "${source_client[@]}" -c 'VACUUM (ANALYZE)' -c CHECKPOINT
  source_checksum changed lineitem
  for ((run = 1; run <= $2 || run <= $3; run++)); do
    [ "$run" -gt "$2" ] || { measure_mirror "$work" Ladle "$source_database$run" changed && end_mirror "$source_database$run"; }
    [ "$run" -gt "$3" ] || measure_debezium "$work" "$source_database$run" "$1"
  done
}

work_pg_log() { new_postgresql_source pg_log "$changes"; log_changes "$changes" "$repeats" "$(runs_of Debezium)"; }
work_maria_log() { new_mariadb_source maria_log "$changes"; log_changes "$changes" "$repeats" "$(runs_of Debezium)"; }
work_pg_log_tenfold() { new_postgresql_source pg_tenfold "$changes"; log_changes $((10 * changes)) 1 0; }
work_maria_log_tenfold() { new_mariadb_source maria_tenfold "$changes"; log_changes $((10 * changes)) 1 0; }

# quiet_runs WORK TOOL TABLES MODE: shares the rows of lineitem out among tables of 100 rows, and measures runs that find nothing
# new. Without a log, a trigger sets each table's check column.
quiet_runs() {
  local tables=() table run
  [ "$4" = log ] || "${source_client[@]}" <<<"CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN NEW.updated_at = now(); RETURN NEW; END';"
  for ((table = 0; table < $3; table++)); do
    tables+=("quiet$table")
    echo "CREATE TABLE quiet$table AS SELECT * FROM lineitem WHERE id % $3 = $table; ALTER TABLE quiet$table ADD PRIMARY KEY (id);"
    [ "$4" = log ] || echo "CREATE TRIGGER touch BEFORE INSERT OR UPDATE ON quiet$table FOR EACH ROW EXECUTE FUNCTION touch();"
  done >quiet.sql
  "${source_client[@]}" <quiet.sql
  source_checksum quiet "${tables[@]}"
  start_mirror "$source_database" 'quiet*' "$4"
  for ((run = 1; run <= repeats; run++)); do measure_mirror "$1" "$2" "$source_database" quiet; done
  end_mirror "$source_database"
}

# one_and_many WORK NEW_SOURCE PREFIX MODE
one_and_many() {
  "$2" "$3_one" 100
  quiet_runs "$1" Ladle 1 "$4"
  "$2" "$3_many" 20000
  quiet_runs "$1" "Ladle, 200 tables" 200 "$4"
}

work_pg_log_quiet() { one_and_many "Nothing new in PostgreSQL's log" new_postgresql_source pg log; }
work_maria_log_quiet() { one_and_many "Nothing new in MariaDB's log" new_mariadb_source maria log; }
work_pg_auto_quiet() { one_and_many "Nothing new by check columns" new_postgresql_source pg_auto auto; }
