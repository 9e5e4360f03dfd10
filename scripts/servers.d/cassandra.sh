# shellcheck shell=bash disable=SC2154 # scripts/servers sets $dir and $scripts

start_cassandra() {
  local module=$scripts/../testing/test-cassandra bin=${JAVA_HOME:+$JAVA_HOME/bin/} run=$dir/run
  local jars port tls_port storage_port password store_password opens=() package
  type -p mvn >/dev/null || fail "cassandra is built with Maven, but mvn is not on PATH"
  mkdir -m 700 "$run" "$run/jars"
  (cd "$module" && mvn -B -ntp -q compile dependency:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile="$run/classpath") >>"$dir/log" 2>&1
  # A later build of the checkout must not pull classes from under the running node.
  cp -R "$module/target/classes" "$run/classes"
  IFS=: read -ra jars <<<"$(<"$run/classpath")"
  ln -s "${jars[@]}" "$run/jars"

  password=$(random_password)
  store_password=$(random_password)
  cassandra_certificate "$run" "$store_password" >>"$dir/log" 2>&1
  port=$(free_port)
  until tls_port=$(free_port) && ((tls_port != port)); do :; done
  until storage_port=$(free_port) && ((storage_port != port && storage_port != tls_port)); do :; done
  cassandra_settings "$run" "$port" "$storage_port" "$store_password" >"$run/cassandra.yaml"

  for package in java.base/{jdk.internal.{misc,ref},sun.nio.ch,java.{io,nio,lang,lang.reflect,math,net}} \
    java.base/java.util{,.concurrent,.concurrent.atomic} java.rmi/sun.rmi.registry \
    java.management/com.sun.jmx.remote.security; do
    opens+=("--add-opens=$package=ALL-UNNAMED")
  done
  # Its data is deleted when it stops, so nothing is worth the wait for an orderly end.
  echo KILL >"$dir/stop-signal"
  CASSANDRA_PASSWORD=$password launch "${bin}java" -Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "${opens[@]}" \
    -javaagent:"$(echo "$run"/jars/jamm-*.jar)" -Djava.net.preferIPv4Stack=true -Djava.io.tmpdir="$run" \
    -Dcassandra.config="file://$run/cassandra.yaml" -Dcassandra.storagedir="$run/data" \
    -cp "$run/classes:$run/jars/*" dev.ladle.cassandranode.TestNode "$tls_port" "$run/ready"
  await test -f "$run/ready"
  publish CASSANDRA_PORT "$port"
  publish CASSANDRA_TLS_PORT "$tls_port"
  publish CASSANDRA_USER ladle
  publish CASSANDRA_PASSWORD "$password"
  publish CASSANDRA_TRUSTSTORE "$run/truststore.p12"
  publish CASSANDRA_TRUSTSTORE_PASSWORD "$store_password"
}

cassandra_certificate() {
  local keytool=("${JAVA_HOME:+$JAVA_HOME/bin/}keytool" -J-XX:TieredStopAtLevel=1 -alias node -storepass:env STORE_PASSWORD)
  local -x STORE_PASSWORD=$2
  "${keytool[@]}" -genkeypair -keystore "$1/keystore.p12" -keyalg EC -validity 365 \
    -dname CN=localhost -ext san=dns:localhost,ip:127.0.0.1
  "${keytool[@]}" -exportcert -keystore "$1/keystore.p12" -file "$1/node.crt"
  "${keytool[@]}" -importcert -keystore "$1/truststore.p12" -file "$1/node.crt" -noprompt
}

cassandra_settings() {
  cat <<YAML
cluster_name: ladle-test
num_tokens: 4
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
endpoint_snitch: SimpleSnitch
commitlog_sync: periodic
commitlog_sync_period: 10s
auto_snapshot: false
listen_address: 127.0.0.1
rpc_address: 127.0.0.1
start_native_transport: true
native_transport_port: $2
storage_port: $3
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters:
      - seeds: 127.0.0.1:$3
crypto_provider:
  - class_name: org.apache.cassandra.security.JREProvider
authenticator: dev.ladle.cassandranode.GuardedPort
client_encryption_options:
  enabled: true
  optional: true
  keystore: $1/keystore.p12
  keystore_password: "$4"
  store_type: PKCS12
read_request_timeout: 20s
range_request_timeout: 20s
write_request_timeout: 20s
cas_contention_timeout: 10s
request_timeout: 20s
YAML
}
