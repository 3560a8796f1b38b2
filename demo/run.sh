#!/bin/bash
# Build the interpreter, record it, rebuild it with the profile, and time both.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   run.sh BUILD-DIRECTORY GCC...

set -euo pipefail
export LC_ALL=C

build=$(realpath "$1")
gcc=("${@:2}")
PATH=$build/bin:$PATH

# Print a command as if it were typed, and run it.
show ()
{
  local word words=()
  for word; do
    [[ $word != *' '* ]] || word="'$word'"
    words+=("$word")
  done
  printf '\n$ %s\n' "${words[*]}"
  "$@"
}

rm -rf "$build/demo"
mkdir "$build/demo"
cp "$(dirname "$0")"/*.{c,h,script} "$build/demo"
cd "$build/demo"

mode=auto
if ! complaint=$(afdo record --mode $mode -- true 2>&1); then
  printf '%s\nSo the example is recorded under QEMU, which is slower.\n' "$complaint"
  mode=emulate
fi

show "${gcc[@]}" -O2 -g ./*.c -lm -o plain
show afdo record --mode $mode -o perf.data -- ./plain train.script
show afdo convert -b plain --gcc "${gcc[-1]}" -o demo.afdo perf.data
show "${gcc[@]}" -O2 -fplugin="$build/plugin/afdo.so" \
  -fauto-profile=demo.afdo ./*.c -lm -o optimized

./plain measure.script >plain.out
./optimized measure.script >optimized.out
cmp plain.out optimized.out
printf '\nOn another script, both programs print the same results.\n'
show afdo compare --race './plain measure.script' './optimized measure.script'
