# shellcheck shell=bash disable=SC2154
# The work of benchmarks/run that starts many commands on one home: all at once, and one after another.
#   COMMANDS  how many (30)

commands=${COMMANDS:-30}

# Runs each line of a file with its output in printed/NAME, where NAME is the line's first word. It fails if any command does.
# shellcheck disable=SC2016  # The inner shell expands these.
each_line=(-L 1 sh -c '"$@" >"printed/$0" 2>&1 || { cat "printed/$0" && exit 1; }')

add_ten_rows() {
  rm -rf printed && mkdir printed
  sql "INSERT INTO growing (note) SELECT md5(n::text) FROM generate_series(1, 10) n"
}

# all_right LIST: ends the benchmark unless each job has brought the ten rows, and each listing is as it is alone.
all_right() {
  local name
  psql -qX -d bench -c "COPY (SELECT * FROM growing ORDER BY id) TO STDOUT (FORMAT csv)" >growing.csv
  while read -r name _; do
    case $name in
      job*) grep -qx 'Retrieved 10 records.' "printed/$name" && sort -n "$out/$name"/part-* | cmp -s - growing.csv ;;
      *) cmp -s "printed/$name" runs.txt ;;
    esac || { echo "Wrong output of $name: $(cat "printed/$name")" >&2 && exit 1; }
  done <"$1"
}

# at_once_and_in_turn WORK LIST
at_once_and_in_turn() {
  measure "$1" Ladle add_ten_rows "all_right $2" xargs -a "$2" -P "$commands" "${each_line[@]}"
  measure "$1" "Ladle, one after another" add_ten_rows "all_right $2" xargs -a "$2" -P 1 "${each_line[@]}"
}

work_at_once() {
  local n
  no_output
  sql "CREATE TABLE growing (id serial PRIMARY KEY, note text)"
  printf %s "$PGPASSWORD" >password
  "$root/bin/ladle" runs >runs.txt 2>&1
  for ((n = 1; n <= commands; n++)); do
    echo "job$n '$ladle' job --create job$n -- import --connect $pg_url --username $PGUSER --password-file" \
      "'file://$scratch/password' --table growing --incremental append --check-column id --target-dir '$out/job$n'" >>create.list
    echo "job$n '$ladle' job --exec job$n" >>jobs.list
    if ((n % 3)); then tail -n 1 jobs.list; else echo "runs$n '$root/bin/ladle' runs"; fi >>mixed.list
  done
  add_ten_rows
  quietly xargs -a create.list -P "$commands" "${each_line[@]}"
  quietly xargs -a jobs.list -P "$commands" "${each_line[@]}"
  at_once_and_in_turn "$commands saved jobs at once" jobs.list
  at_once_and_in_turn "$commands commands at once, every third 'ladle runs'" mixed.list
}
