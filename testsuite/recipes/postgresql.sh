#!/bin/bash
# postgresql.sh SOURCES NEW-DIRECTORY
# Build PostgreSQL by the manual's recipe, run its tests, and compare the
# transactions a second before and after.  Run this as an ordinary user.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=testsuite/recipes/common.sh
source "$(dirname "$0")/common.sh"

start "$@"
commands=$(recipe PostgreSQL)
step profile tree "$(head -n -2 <<<"$commands")"
cp -a pg before
step rebuild tree "$(tail -n 2 <<<"$commands")"
step tests tree 'make check'
grep 'tests passed' tests.log

# serve INSTALLATION PGBENCH-OPTIONS
# Print a command that measures that server.  Waiting for the disk would hide
# the code's speed.
serve () {
  echo "$1/bin/pg_ctl -s -l server.log -o -F start &&
    before/bin/pgbench -c 4 -T 2 $2 postgres; $1/bin/pg_ctl -s stop"
}

export PGDATA=$PWD/data PGHOST=$PWD/data
for script in tpcb-like select-only; do
  echo "$script:"
  afdo compare --metric 'tps = ([0-9.]+)' --rounds "${ROUNDS-15}" \
    "$(serve before "-b $script")" "$(serve pg "-b $script")"
done
