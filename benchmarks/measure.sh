# shellcheck shell=bash disable=SC2154
# Timing, checking and reporting for benchmarks/run, which sets the variables.

quietly() {
  "$@" >"$scratch/log" 2>&1 || { tail -n 30 "$scratch/log" >&2 && exit 1; }
}

build() {
  local built=$here/$1/target/built
  [ -f "$built" ] && [ -z "$(find "$here/$1/pom.xml" "$here/$1/src" -newer "$built")" ] && return
  quietly mvn --batch-mode --file "$here/$1/pom.xml" package && touch "$built"
}

checksum() {
  java -cp "$here/checksum/target/classes:$here/checksum/target/lib/*" Checksum "$1" "$out"
}

# files_hold TABLE FORMAT: ends the benchmark unless the output equals the table.
files_hold() {
  local found
  found=$(checksum "$2")
  [ "$found" = "$(cat "$scratch/$1.checksum")" ] ||
    { echo "Wrong output: rows and checksum are $found, not $(cat "$scratch/$1.checksum")" >&2 && exit 1; }
}

# runs_of PEER: how often that peer runs.
runs_of() {
  if [[ " $peers " == *" $1 "* ]]; then echo "$peer_repeats"; else echo 0; fi
}

runs_peer() { [ "$(runs_of "$1")" -gt 0 ]; }

# measure WORK TOOL RESET CHECK COMMAND...: RESET runs before each timed run, and CHECK after it.
measure() {
  local work=$1 tool=$2 reset=$3 check=$4 runs=$repeats run
  case $tool in Sqoop | Spark) runs=$(runs_of "$tool") ;; esac
  for ((run = 1; run <= runs; run++)); do
    $reset
    # So that no run pays for writing out the files of the one before.
    sync
    quietly /usr/bin/time --output "$scratch/time" --format '%e\t%U\t%S\t%M' "${@:5}"
    $check
    printf '%s\t%s\t%s\n' "$work" "$tool" "$(cat "$scratch/time")" | tee -a "$scratch/results" >&2
  done
}

print_results() {
  echo "| Work | Tool | Runs | Seconds | Times Ladle's | CPU seconds | Peak MB |"
  echo "|---|---|---|---|---|---|---|"
  awk -F '\t' '
    function median(values, key,    n, i, j, sorted) {
      n = runs[key]
      for (i = 1; i <= n; i++) {
        for (j = i; j > 1 && sorted[j - 1] > values[key, i]; j--) sorted[j] = sorted[j - 1]
        sorted[j] = values[key, i]
      }
      return (sorted[int((n + 1) / 2)] + sorted[int(n / 2) + 1]) / 2
    }
    {
      key = $1 " | " $2
      if (!(key in runs)) { order[++keys] = key; work[key] = $1 }
      n = ++runs[key]; wall[key, n] = $3 + 0; cpu[key, n] = $4 + $5
      if ($6 > peak[key]) peak[key] = $6
    }
    END {
      for (k = 1; k <= keys; k++) {
        key = order[k]
        printf "| %s | %d | %.2f | %.2f | %.1f | %d |\n", key, runs[key], median(wall, key),
          median(wall, key) / median(wall, work[key] " | Ladle"), median(cpu, key), peak[key] / 1024
      }
    }' "$scratch/results"
}
