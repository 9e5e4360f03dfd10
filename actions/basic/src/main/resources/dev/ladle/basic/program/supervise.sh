# shellcheck shell=bash
# Ties a command's life to this shell's standard input. Ladle holds the other end, so the command
# and its children end when Ladle closes it, when Ladle's process dies, or when an ssh connection drops.
# It has to work with bash 3.2.

# all_end TENTHS PID...: whether the processes end within so many tenths of a second.
all_end() {
  local tenths=$1
  shift
  while kill -0 -- "$@" 2>/dev/null; do
    ((tenths-- > 0)) || return 1
    sleep 0.1
  done
}

descendants() {
  local child
  for child in $(pgrep -P "$1"); do
    echo "$child"
    descendants "$child"
  done
}

# The group holds the orphans, and the tree holds those that made a group of their own.
end_tree() {
  # shellcheck disable=SC2046 # one word for each process
  set -- "-$1" $(descendants "$1")
  kill -TERM -- "$@"
  all_end 30 "$@" || kill -KILL -- "$@"
} 2>/dev/null

# Runs a command in a process group of its own, whose id it leaves in $group.
supervise() {
  local watchdog status
  set -m
  "$@" </dev/null &
  group=$!
  {
    read -r _
    trap '' TERM
    end_tree "$group"
  } >/dev/null 2>&1 &
  watchdog=$!
  set +m
  # Ctrl-C is for Ladle to act on.
  trap '' INT
  wait "$group" 2>/dev/null
  status=$?
  {
    kill "$watchdog"
    wait "$watchdog"
  } 2>/dev/null
  return "$status"
}

# Like a container, leaves nothing behind. A `tee` that the command started gets time to finish.
run_here() {
  local status
  supervise "$@"
  status=$?
  all_end 20 "-$group" || end_tree "$group"
  return "$status"
}

# Copies what has been added to the files on descriptors 3 and 4, until the given file exists.
relay() {
  local last=
  while [[ -z $last ]]; do
    sleep 0.3
    [[ ! -e $1 ]] || last=yes
    cat <&3
    cat <&4 >&2
  done
}

# A command on another host may leave a daemon behind on purpose. The output passes through files
# so that the daemon neither keeps the connection open nor dies writing to a closed one.
run_remotely() {
  local spool stream copiers=() relayer status
  spool=$(mktemp -d "${TMPDIR:-/tmp}/ladle.XXXXXX") || return
  for stream in out err; do
    mkfifo "$spool/$stream.pipe" && : >"$spool/$stream" || return
    cat "$spool/$stream.pipe" >>"$spool/$stream" 2>/dev/null &
    copiers+=($!)
  done
  relay "$spool/finished" 3<"$spool/out" 4<"$spool/err" &
  relayer=$!
  supervise "$@" >"$spool/out.pipe" 2>"$spool/err.pipe"
  status=$?
  all_end 20 "${copiers[@]}"
  : >"$spool/finished"
  wait "$relayer"
  rm -r "$spool"
  return "$status"
}
