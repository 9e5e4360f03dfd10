# shellcheck shell=bash disable=SC2154 # scripts/servers sets $dir and $scripts
# Servers that are programs of this checkout.

# Builds a module under testing/, and leaves its classes and jars in the given directory.
build_module() {
  local module=$scripts/../testing/$1 run=$2 jars
  type -p mvn >/dev/null || fail "${dir##*/} is built with Maven, but mvn is not on PATH"
  mkdir -m 700 "$run" "$run/jars"
  (cd "$module" && mvn -B -ntp -q compile dependency:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile="$run/classpath") >>"$dir/log" 2>&1
  # A later build of the checkout must not pull classes from under the running server.
  cp -R "$module/target/classes" "$run/classes"
  IFS=: read -ra jars <<<"$(<"$run/classpath")"
  ln -s "${jars[@]}" "$run/jars"
}
