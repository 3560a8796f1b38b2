#!/bin/bash
# Build the interpreter, record it, rebuild it with the profile, and time both.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   run.sh BUILD-DIRECTORY GCC...

set -euo pipefail
export LC_ALL=C

readonly pairs=15
build=$(realpath "$1")
gcc=("${@:2}")
PATH=$build/bin:$PATH

# Print a command as if it were typed, and run it.
show ()
{
  printf '\n$ %s\n' "$*"
  "$@"
}

# Print the CPU seconds that the program $1 takes on the timed workload.
cpu_seconds ()
{
  local TIMEFORMAT=%3U
  { time "./$1" measure.script >"$1.out"; } 2>&1
}

# Print the median of the awk expression $1 over the lines of times.txt.
median ()
{
  awk "{ print $1 }" times.txt | sort -g | sed -n "$((pairs / 2 + 1))p"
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

printf '\nTiming %d pairs of runs on another script...\n' $pairs
for _ in $(seq $pairs); do
  before=$(cpu_seconds plain)
  after=$(cpu_seconds optimized)
  cmp plain.out optimized.out
  echo "$before $after"
done >times.txt

echo "Both programs print the same results."
printf '%-22s %.3f s\n' "-O2" "$(median \$1)" \
  "-O2 with the profile" "$(median \$2)"
printf '%-22s %.2fx\n' "speed-up" "$(median "\$1 / \$2")"
