# What the scripts that run docs/recipes.md share.  Each takes the top of a
# program's sources and a new directory to work in, and uses the afdo on PATH.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

set -eu -o pipefail

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")

# start "$@"
# Enter the work directory, and copy the sources to "tree" in it.
start () {
  if [[ $# != 2 || ! -d $1 || -e $2 ]]; then
    echo "Usage: $0 SOURCES NEW-DIRECTORY" >&2
    exit 2
  fi
  mkdir -p "$2"
  cp -a "$1/." "$2/tree"
  cd "$2"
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
step () {
  local TIMEFORMAT="$1: %0U s user, %0S s system"
  time (cd "$2" && bash -exc "$3") &>"$1.log" || {
    echo "$0: $1 failed; see $PWD/$1.log" >&2
    exit 1
  }
}
