# shellcheck shell=bash disable=SC2154 # scripts/servers sets $dir and $scripts

# Starts the built HiveServer2 on a port. Further arguments are options for its JVM.
launch_hive() {
  local port=$1 package opens=()
  for package in java.{io,lang,math,net,nio,text,time} java.util{,.concurrent,.concurrent.atomic,.regex}; do
    opens+=("--add-opens=java.base/$package=ALL-UNNAMED")
  done
  # The jars are in Maven's order, as hive-exec holds copies of some of the others.
  # A zone that is not the client's shows up any time that is shifted on its way.
  TZ=America/Los_Angeles launch "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "${opens[@]}" \
    -Djava.net.preferIPv4Stack=true -Djava.io.tmpdir="$dir/run" -Dderby.system.home="$dir/run" -Dfile.encoding=UTF-8 \
    -Dladle.hive.data="$dir/run" -Dhive.server2.thrift.port="$port" "${@:2}" \
    -cp "$dir/run/classes:$(<"$dir/run/classpath")" dev.ladle.hiveserver.TestHiveServer "$dir/run/started"
  await test -f "$dir/run/started"
  await grep -q "0100007F:$(printf %04X "$port") 00000000:0000 0A" /proc/net/tcp
}

start_hive() {
  local port
  port=$(free_port)
  build_module test-hive "$dir/run"
  launch_hive "$port"
  publish HIVE_URL "jdbc:hive2://127.0.0.1:$port/default"
}
