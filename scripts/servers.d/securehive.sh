# shellcheck shell=bash disable=SC2154 # scripts/servers sets $dir, $state and $scripts

# shellcheck source=scripts/servers.d/hive.sh
. "$scripts/servers.d/hive.sh"

start_securehive() {
  local port keys=$state/kerberos/run/keys principal=hive/localhost@EXAMPLE.COM
  is_running "$state/kerberos" || fail "securehive needs the server kerberos; name that one first"
  port=$(free_port)
  build_module test-hive "$dir/run"
  cp "$state/kerberos/conf/"{core,hdfs}-site.xml "$dir/run/classes"
  launch_hive "$port" -Djava.security.krb5.conf="$keys/krb5.conf" -Dhive.server2.authentication=KERBEROS \
    -Dhive.server2.authentication.kerberos.principal="$principal" \
    -Dhive.server2.authentication.kerberos.keytab="$keys/hive.keytab"
  publish KERBEROS_HIVE_URL "jdbc:hive2://localhost:$port/default;principal=$principal"
}
