#!/bin/bash
# cpython.sh SOURCES NEW-DIRECTORY
# Build CPython by the manual's recipe and run its tests, or those that TESTS
# names.  Then compare it with CPython's own optimized build.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=testsuite/recipes/common.sh
source "$(dirname "$0")/common.sh"

start "$@"
cp -a tree own
commands=$(recipe CPython)
step profile tree "$(head -n -2 <<<"$commands")"
step rebuild tree "$(tail -n 2 <<<"$commands")"
step tests tree "./python -m test -u none ${TESTS-}"
tail -n 8 tests.log

step own-build own './configure --enable-optimizations --with-lto && make'
export PYTHONHASHSEED=1
for tasks in 'usual 30 2' 'other 60 3'; do
  work="python $top/testsuite/bench/workloads/tasks.py $tasks"
  afdo compare --race "own/$work" "tree/$work"
done
