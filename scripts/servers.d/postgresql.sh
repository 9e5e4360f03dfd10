# shellcheck shell=bash disable=SC2154 # scripts/servers sets $dir, prepare_unprivileged sets $unprivileged

# Debian keeps the server's programs off PATH, in one directory for each version.
postgresql_programs() {
  local candidates initdb
  mapfile -t candidates < <(
    printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -rV
    type -ap initdb | xargs -rd '\n' realpath
  )
  for initdb in "${candidates[@]}"; do
    if [[ -x $initdb && -x ${initdb%/*}/postgres ]]; then
      echo "${initdb%/*}"
      return
    fi
  done
  return 1
}

# Prints what the server stores of a password. It is hashed once, where the usual 4,096 times are most of a login's work.
scram_verifier() {
  local salt=ladle-test-salt key
  key=$(printf '%s\0\0\0\1' "$salt" | openssl dgst -sha256 -hmac "$1" -r)
  local hmac=(openssl dgst -sha256 -binary -mac HMAC -macopt "hexkey:${key%% *}")
  printf "SCRAM-SHA-256\$1:%s\$%s:%s\n" "$(printf %s "$salt" | base64)" \
    "$(printf 'Client Key' | "${hmac[@]}" | openssl dgst -sha256 -binary | base64)" \
    "$(printf 'Server Key' | "${hmac[@]}" | base64)"
}

start_postgresql() {
  local bin port password
  postgresql_programs >/dev/null || install_packages postgresql postgresql
  type -p openssl >/dev/null || install_packages openssl openssl
  bin=$(postgresql_programs)
  port=$(free_port)
  password=$(random_password)
  prepare_unprivileged
  scram_verifier "$password" | "${unprivileged[@]}" tee "$dir/run/password" >/dev/null
  "${unprivileged[@]}" "$bin/initdb" --pgdata="$dir/run/data" --username=postgres --pwfile="$dir/run/password" \
    --auth=scram-sha-256 --encoding=UTF8 --locale=C.UTF-8 --no-sync >>"$dir/log" 2>&1
  # On TERM the server waits for its clients to leave.
  echo QUIT >"$dir/stop-signal"
  launch "${unprivileged[@]}" "$bin/postgres" -D "$dir/run/data" -h 127.0.0.1 -p "$port" -k '' \
    -c max_connections=300 -c shared_buffers=256MB -c max_wal_size=2GB -c timezone=UTC -c jit=off \
    -c fsync=off -c synchronous_commit=off -c full_page_writes=off \
    -c wal_level=logical -c max_replication_slots=100 -c max_wal_senders=40
  await "$bin/pg_isready" -h 127.0.0.1 -p "$port" -U postgres -d postgres
  publish PGHOST 127.0.0.1
  publish PGPORT "$port"
  publish PGUSER postgres
  publish PGPASSWORD "$password"
}
