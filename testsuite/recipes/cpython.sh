#!/bin/bash
# cpython.sh SOURCES DIRECTORY
# Build CPython by the manual's recipe and run its tests, or those that TESTS
# names.  Then race it against the plain build, and CPython's own PGO and LTO.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=testsuite/recipes/common.sh
source "$(dirname "$0")/common.sh"

# run_tests NAME DIRECTORY TESTS
# Many tests only sleep.  Those of VSOCK wait for ever in some virtual machines.
# Status 2 says that some have failed.
run_tests () {
  step "$1" "$2" "./python -m test -u none -i '*VSOCK*' -W -j$((4 * JOBS)) $3 \
    || [[ \$? == 2 ]]"
}

# Print the files of tests that failed in the log $1.
failed_files () {
  sed -En '/^[0-9]+ tests? failed:$/,/^$/s/^    //p' "$1" | xargs -rn 1
}

# Print those, and their cases that failed.
failures () {
  { failed_files "$1"; sed -En 's/^(FAIL|ERROR): ([^)]*\)).*/\2/p' "$1"; } | sort -u
}

# A release may be too old for the system's libraries, so a test may fail if it
# does in the plain build too.
check_failures () {
  local files ours
  files=$(failed_files tests.log | xargs)
  [[ $files ]] || return 0
  run_tests plain-tests plain "$files"
  ours=$(comm -23 <(failures tests.log) <(failures plain-tests.log))
  [[ -z $ours ]] || fail "these fail only with the profile: $ours"
  echo "the same cases fail without the profile: $files"
}

start Python/ceval.c "$@"
commands=$(recipe CPython)
copy_once "$sources" rival
step rival rival './configure --enable-optimizations --with-lto && make'
copy_once "$sources" tree
step build tree "$(head -n 1 <<<"$commands")"
copy_once tree plain
step profile tree "$(sed -n 2,3p <<<"$commands")"
step rebuild tree "$(tail -n +4 <<<"$commands")"
modules () { (cd "$1"/build/lib.* && ls ./*.so); }
diff <(modules plain) <(modules tree) || fail 'the builds have other modules'
expect_profiled tree/python tree/build/lib.*/{_decimal,_json,_pickle}.*.so

run_tests tests tree "${TESTS-}"
grep -E '^(All )?[0-9]+ tests? (OK|failed|skipped)' tests.log
check_failures

size {plain,rival,tree}/python
export PYTHONHASHSEED=1
for tasks in 'usual 30 2' 'other 60 3'; do
  work="$top/testsuite/bench/workloads/tasks.py $tasks"
  for rival in {plain,rival}/python; do
    echo "tasks.py $tasks, over $rival:"
    afdo compare --race --rounds 11 "$rival $work" "tree/python $work"
  done
done
