#: shell
# Shell functions for the site in PLANFRONT_URL. They take the host, port, database and user that psql has reached.
address() { LC_ALL=C awk "$PLANFRONT_AWK" "$@"; }
connect() {
  password=$(address password)
  [ -z "$password" ] || export PGPASSWORD="$password"
  psql -XAtqw -v ON_ERROR_STOP=1 "$(address client "$@")"
}
# hold leaves a psql behind, and prints two process ids and its first line. That psql ends with this one, and the workspace is then removed.
hold() {
  { (
    trap '' HUP INT TERM
    sh -c 'printf "%s\n" "\\echo -n $PPID,$$ says:" "$PLANFRONT_HOLD"; while kill -0 "$0"; do sleep 1 >/dev/null; done; echo "rollback;"' "$PPID" |
      { connect "$@" 2>&1; echo; }
    printf '%s\n' "$PLANFRONT_SWEEP" | connect "$@" >/dev/null
  ) </dev/null 2>/dev/null & } | head -n 1
}
release() { IFS=,; kill -s USR1 ${1%% *} 2>/dev/null; }
