# shellcheck shell=bash disable=SC2154 # scripts/servers sets $dir, prepare_unprivileged sets $unprivileged

# Unpacks MySQL from Debian unstable into a directory, with the libraries that it needs. Debian's releases have only
# MariaDB, and the two cannot be installed side by side.
fetch_mysql() {
  local work mirror package keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  [[ -f $keyring ]] || fail "install MySQL, and put its mysqld and mysql on PATH"
  echo "scripts/servers: fetching MySQL from Debian unstable into $1" >&2
  work=$(mktemp -d "$1.XXXXXX")
  chmod 755 "$work"
  mkdir -p "$work"/{lists/partial,cache/archives/partial,root}
  # shellcheck disable=SC2016 # apt-get fills this in.
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -v security | sed -n 1p)
  echo "deb [signed-by=$keyring] $mirror sid main" >"$work/sources.list"
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/nonexistent
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" -o Dir::State::status=/dev/null)
  "${apt[@]}" update >>"$dir/log" 2>&1
  "${apt[@]}" -y --download-only --no-install-recommends install mysql-server-core mysql-client-core >>"$dir/log" 2>&1
  for package in "$work"/cache/archives/*.deb; do
    dpkg-deb -x "$package" "$work/root"
  done
  # Another start may have finished first.
  mv -T "$work/root" "$1" 2>/dev/null || [[ -d $1 ]]
  rm -rf "$work"
}

# Sets $mysqld and $mysql to the commands that run the server and the client.
find_mysql() {
  local root=${TMPDIR:-/tmp}/ladle-mysql-$UID found libraries loader
  if found=$(type -p mysqld) && [[ $("$found" --version) != *MariaDB* ]]; then
    mysqld=("$found" --no-defaults)
    mysql=("$(type -p mysql)") || fail "MySQL's server is on PATH, but its client, mysql, is not"
    return
  fi
  [[ -e $root ]] || fetch_mysql "$root"
  [[ -O $root && ! -L $root ]] || fail "$root belongs to another user; set TMPDIR to a directory of your own"
  # These programs need a newer C library than the machine may have, so they run under their own loader.
  libraries=$root/usr/lib/$(uname -m)-linux-gnu
  loader=("$libraries"/ld-linux-* --library-path "$libraries:$root/usr/lib/mysql/private")
  mysqld=("${loader[@]}" "$root/usr/sbin/mysqld" --no-defaults --basedir="$root/usr"
    --plugin-dir="$root/usr/lib/mysql/plugin")
  mysql=("${loader[@]}" "$root/usr/bin/mysql")
}

# Every setting that shapes what a client sees keeps its default.
start_mysql() {
  local port password mysqld mysql
  find_mysql
  port=$(free_port)
  password=$(random_password)
  prepare_unprivileged
  unprivileged+=(env TMPDIR="$dir/run" TZ=UTC)
  mysqld+=(--datadir="$dir/run/data" --secure-file-priv=NULL)
  "${unprivileged[@]}" "${mysqld[@]}" --initialize-insecure >>"$dir/log" 2>&1
  # The server runs this before it takes connections, so no account is ever open without a password.
  "${unprivileged[@]}" tee "$dir/run/init.sql" >/dev/null <<<"ALTER USER root@localhost IDENTIFIED BY '$password';"
  printf '#!/usr/bin/env bash\nexec %s--no-defaults --host=127.0.0.1 --port=%s "$@"\n' \
    "$(printf '%q ' "${mysql[@]}")" "$port" >"$dir/mysql"
  chmod 755 "$dir/mysql"
  # Its data is deleted when it stops, so nothing is worth the wait for an orderly end.
  echo KILL >"$dir/stop-signal"
  # A socket's path is limited to about 100 characters; this one is relative to the data directory.
  launch "${unprivileged[@]}" "${mysqld[@]}" --init-file="$dir/run/init.sql" --socket=./mysql.sock --mysqlx=OFF \
    --bind-address=127.0.0.1 --port="$port"
  MYSQL_PWD=$password await "$dir/mysql" -u root -e 'SELECT 1'
  publish MYSQLD_HOST 127.0.0.1
  publish MYSQLD_PORT "$port"
  publish MYSQLD_USER root
  publish MYSQLD_PASSWORD "$password"
  publish MYSQLD_CLIENT "$dir/mysql"
}
