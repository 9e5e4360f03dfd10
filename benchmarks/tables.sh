# shellcheck shell=bash disable=SC2034,SC2154
# The databases and tables of benchmarks/run. A table is made on first use, with the checksum of its client's dump.

start_databases() {
  eval "$("$root/scripts/servers" start postgresql)"
  pg_url=jdbc:postgresql://$PGHOST:$PGPORT/bench
  pg=(--connect "$pg_url" --username "$PGUSER" --password "$PGPASSWORD")
  # The test server hashes this password only once. A login must cost here what it costs elsewhere.
  psql -qX -d postgres -c "ALTER ROLE $PGUSER PASSWORD '$PGPASSWORD'" -c "CREATE DATABASE bench"
}

use_mariadb() {
  eval "$("$root/scripts/servers" start mariadb)"
  use_server mariadb "$MYSQL_HOST:$MYSQL_TCP_PORT" "$MYSQL_USER" "$MYSQL_PWD" mariadb --no-defaults --protocol tcp
}

use_mysql() {
  eval "$("$root/scripts/servers" start mysql)"
  use_server mysql "$MYSQLD_HOST:$MYSQLD_PORT" "$MYSQLD_USER" "$MYSQLD_PASSWORD" \
    "$MYSQLD_CLIENT" --ssl-mode=DISABLED --get-server-public-key
}

# use_server NAME ADDRESS USER PASSWORD CLIENT...: sets the variables that start with my. No tool uses TLS, since the
# driver of Sqoop's day cannot agree on a version of it with MySQL.
use_server() {
  my_server=$1 my_user=$3 my_password=$4
  my_url="jdbc:mysql://$2/bench?useSSL=false&allowPublicKeyRetrieval=true"
  my=(--connect "$my_url" --username "$my_user" --password "$my_password")
  my_client=(env MYSQL_PWD="$my_password" "${@:5}" --user "$my_user" --batch --skip-column-names)
  "${my_client[@]}" -e "CREATE DATABASE IF NOT EXISTS bench"
  my_client+=(--database bench)
}

sql() {
  quietly psql -X -d bench -v ON_ERROR_STOP=1 <<<"$1"
}

pg_dump_to_out() {
  empty_output && psql -qX -d bench -o "$out/data" -c "COPY $1 TO STDOUT (FORMAT csv, NULL 'null')"
}

my_dump_to_out() {
  empty_output && "${my_client[@]}" --quick -e "SELECT * FROM $1" >"$out/data"
}

pg_table() {
  [ ! -f "$1.checksum" ] || return 0
  local script
  script=$(sed "s/lineitem/$1/" "$here/lineitem-postgresql.sql")
  case $1 in
    small) script=${script/5000000)/1000)} ;;
    medium) script=${script/5000000)/500000)} ;;
    # 99% of the keys lie in the first 1% of their range.
    skewed) script=${script/SELECT i,/SELECT CASE WHEN i > $rows * 0.99 THEN $rows + (i - $rows / 100 * 99) * 9900 ELSE i END,} ;;
  esac
  sql "${script/5000000)/$rows)}"
  pg_dump_to_out "$1"
  checksum csv >"$1.checksum"
}

my_table() {
  [ ! -f "$my_server.checksum" ] || return 0
  sed "s/5000000/$rows/" "$here/lineitem-mysql.sql" | "${my_client[@]}" --comments
  my_dump_to_out lineitem
  checksum tsv >"$my_server.checksum"
}

export_input() {
  pg_table lineitem
  [ -d input ] || { pg_dump_to_out lineitem && mv "$out" input; }
}
