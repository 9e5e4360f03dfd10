# shellcheck shell=bash disable=SC2154 # scripts/servers sets $dir and $scripts

# shellcheck source=scripts/servers.d/yarn.sh
. "$scripts/servers.d/yarn.sh"

start_kerberos() {
  launch_cluster -Xmx1g -Dladle.cluster.keys="$dir/run/keys" -Djava.security.krb5.conf="$dir/run/keys/krb5.conf"
  publish KERBEROS_CONF_DIR "$dir/conf"
  publish KERBEROS_KEYS "$dir/run/keys"
}
