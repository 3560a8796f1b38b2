# What the scripts that run docs/recipes.md share.  Each takes the top of a
# program's sources and a directory to work in, and uses the afdo on PATH.  A
# second run in that directory does only what is left.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

set -eu -o pipefail

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
JOBS=${JOBS:-$(nproc)}
export MAKEFLAGS=-j$JOBS

fail () {
  echo "$0: $*" >&2
  exit 1
}

# start FILE "$@"
# Enter the work directory, and set "sources" to their top, which has FILE.
start () {
  if [[ $# != 3 || ! -e $2/$1 ]]; then
    echo "Usage: $0 SOURCES DIRECTORY, where SOURCES has $1" >&2
    exit 2
  fi
  # shellcheck disable=SC2034 # For the caller.
  sources=$(realpath "$2")
  mkdir -p "$3"
  cd "$3"
}

# copy_once FROM TO
copy_once () {
  if [[ ! -e $2 ]]; then
    cp -aT "$1" "$2.part"
    mv "$2.part" "$2"
  fi
}

# recipe HEADING
# Print the commands that the manual has under HEADING.
recipe () {
  awk -v heading="## $1" '
    /^## / { wanted = $0 == heading }
    /^```/ { in_block = $0 == "```sh"; next }
    wanted && in_block' "$top/docs/recipes.md" | grep .
}

# step NAME DIRECTORY SCRIPT
# Run SCRIPT in DIRECTORY, log it to NAME.log, and print its processor time.
# In the background SIGINT is ignored, which fails tests of it.
step () {
  local TIMEFORMAT="$1: %0U s user, %0S s system"
  if [[ ! -e $1.done ]]; then
    { time env --default-signal -C "$2" bash -exc "$3" &>"$1.log"; } 2>"$1.time" \
      || fail "$1 failed; see $PWD/$1.log"
    mv "$1.time" "$1.done"
  fi
  cat "$1.done"
}

# Fail unless each of the binaries "$@" was built with a profile.
expect_profiled () {
  local binary
  for binary; do
    afdo show "$binary" &>/dev/null || fail "$binary was built without a profile"
  done
}
