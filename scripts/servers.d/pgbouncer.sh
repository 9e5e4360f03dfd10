# shellcheck shell=bash disable=SC2154 # scripts/servers sets $dir and $state, prepare_unprivileged sets $unprivileged

# PgBouncer in transaction mode, in front of every database of the PostgreSQL in this set of servers. It asks that
# server for the password of each role. Its sessions serve in turn, so that a client which counts on keeping one fails.
# It offers TLS, and drops the two startup parameters that installations with JDBC clients usually drop.
start_pgbouncer() {
  local port PGHOST PGPORT PGUSER PGPASSWORD
  is_running "$state/postgresql" || fail "pgbouncer needs the server postgresql; name that one first"
  # shellcheck source=/dev/null
  . "$state/postgresql/exports"
  type -p pgbouncer openssl >/dev/null || install_packages pgbouncer pgbouncer openssl
  port=$(free_port)
  prepare_unprivileged
  "${unprivileged[@]}" openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost \
    -keyout "$dir/run/key" -out "$dir/run/certificate" >>"$dir/log" 2>&1
  "${unprivileged[@]}" tee "$dir/run/users" <<<"\"$PGUSER\" \"$PGPASSWORD\"" >/dev/null
  "${unprivileged[@]}" tee "$dir/run/pgbouncer.ini" >/dev/null <<INI
[databases]
* = host=$PGHOST port=$PGPORT auth_user=$PGUSER

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $port
unix_socket_dir =
auth_type = scram-sha-256
auth_file = $dir/run/users
client_tls_sslmode = allow
client_tls_key_file = $dir/run/key
client_tls_cert_file = $dir/run/certificate
pool_mode = transaction
server_round_robin = 1
ignore_startup_parameters = extra_float_digits, search_path
INI
  # From version 1.23 on, TERM makes it wait for its clients to leave.
  echo QUIT >"$dir/stop-signal"
  launch "${unprivileged[@]}" pgbouncer "$dir/run/pgbouncer.ini"
  await bash -c ": </dev/tcp/127.0.0.1/$port"
  publish PGBOUNCER_HOST 127.0.0.1
  publish PGBOUNCER_PORT "$port"
}
