#!/bin/bash
# postgresql.sh SOURCES DIRECTORY
# Build PostgreSQL by the manual's recipe, run its tests, and compare the
# transactions a second before and after.  Run this as an ordinary user.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=testsuite/recipes/common.sh
source "$(dirname "$0")/common.sh"

[[ $EUID != 0 ]] || fail 'PostgreSQL does not run as root; use another user'
start src/backend "$@"
commands=$(recipe PostgreSQL)
copy_once "$sources" tree
step build tree "$(head -n 1 <<<"$commands")"
copy_once pg plain
step profile tree "$(sed 1d <<<"$commands" | head -n -2)"
step rebuild tree "$(tail -n 2 <<<"$commands")"
step tests tree 'make check'
expect_profiled pg/bin/postgres "$(find tree/tmp_install -name postgres -type f)"
grep 'tests passed' tests.log
size {plain,pg}/bin/postgres

# serve INSTALLATION
# Start that server on a copy of the database.  Waiting for the disk would hide
# the code's speed.
serve () {
  rm -rf "$1.data"
  cp -a data "$1.data"
  "$1/bin/pg_ctl" -s -D "$1.data" -l "$1.log" -o "-F -k '$PWD/$1.data'" start
}

stop_servers () {
  local name
  for name in plain pg; do
    [[ ! -e $name.data/postmaster.pid ]] || plain/bin/pg_ctl -s -D $name.data stop
  done
}

# load INSTALLATION SCRIPT
# Print a command that measures that server.
load () {
  echo "plain/bin/pgbench -h '$PWD/$1.data' -n -c 4 -T 1 -b $2 postgres | tee -a $1.$2"
}

# Print the median rate in the output $1 of pgbench.
median_rate () {
  awk '$1 == "tps" { print $3 }' "$1" | sort -n \
    | awk '{ rates[NR] = $1 } END { printf "%d", rates[int ((NR + 1) / 2)] }'
}

trap stop_servers EXIT
serve plain
serve pg
for script in tpcb-like select-only; do
  rm -f {plain,pg}.$script
  afdo compare --metric 'tps = ([0-9.]+)' --rounds "${ROUNDS-31}" \
    "$(load plain $script)" "$(load pg $script)"
  echo "$script: $(median_rate plain.$script) -> $(median_rate pg.$script)" \
    'transactions a second'
done
