#!/bin/busybox sh
# The first process of the emulated machine, which runs the tests.
# SPDX-License-Identifier: GPL-3.0-or-later
#
# The kernel's command line gives the name of the CPU, and part of the name of
# each CASE to run.
# shellcheck shell=dash disable=SC2153

export PATH=/bin:/usr/bin
/bin/busybox --install -s /bin
mkdir -p /proc /dev /tmp
mount -t proc proc /proc
mount -t devtmpfs dev /dev
cd /tmp || exit

# Give the result of the case $1, which is the command that follows.
check ()
{
  name=$1
  shift
  case $name in *$CASE*) ;; *) return ;; esac
  (set -e; "$@") >log 2>&1
  status=$?
  sed 's/^/  /' log
  if [ $status = 0 ]; then verdict=PASS; else verdict=FAIL; fi
  echo "$verdict: $CPU: $name"
}

look_ahead ()
{
  afdo record --mode lookahead -F 1000 "$@" 2>summary || { cat summary; false; }
  grep 'a pause took' summary
}

# Print how often perf.data says that the function $1 of scenes was entered.
entries ()
{
  afdo convert -q --format text -b /bin/scenes perf.data \
    | sed -n "s/^$1:[0-9]*://p"
}

hard_instructions ()
{
  check-lookahead 100000 500 0 instructions-aarch64 2>ends
  cat ends
  # Only these are not followed.
  sed -n 's/.* by: //p' ends | sed 's/ [0-9][0-9]*//g; s/, /\n/g' | sort >names
  case $CPU in
    max) printf '%s\n' 'SVE gather' ldff1 'mrs midr_el1' pac pacga ;;
    *) echo 'mrs midr_el1' ;;
  esac | sed '$a system calls' | diff - names
}

real_programs ()
{
  check-lookahead 20 500 20000 lua5.4 -e '
    for i = 1, math.huge do
      local words = {}
      for j = 1, 50 do words[j] = ("%g"):format(math.sin(i * j)):rep(j) end
      table.sort(words)
      pcall(error, table.concat(words):gsub("%d+", string.reverse))
    end'
  check-lookahead 10 500 20000 sh -c 'exec bzip2 </dev/urandom >/dev/null'
}

nine_to_one ()
{
  look_ahead -- scenes ratio 2000000
  ratio=$((100 * $(entries common) / $(entries rare)))
  echo "$ratio to 100"
  [ $ratio -gt 855 ]
  [ $ratio -lt 945 ]
}

threads ()
{
  look_ahead -- scenes threads 1000000
  [ "$(entries common)" -gt 0 ]
  [ "$(entries in_thread)" -gt 0 ]
}

call_stacks ()
{
  look_ahead -g -- scenes ratio 2000000
  afdo convert -q --show-unwinder-output -b /bin/scenes perf.data >contexts
  grep '^\[main:[0-9]* @ nine_to_one:[0-9]* @ common]' contexts
  [ "$(grep -c '^\[[^m]' contexts)" = 0 ]
}

check 'every path through hard instructions comes true' hard_instructions
check 'every path through real programs comes true' real_programs
check 'a 9:1 branch is recorded as 9:1' nine_to_one
check 'threads are followed' threads
check '-g sees through signed return addresses' call_stacks
for scene in epoll signals jobs; do
  check "a program is unaware of pauses: $scene" \
    look_ahead -- unaware $scene 100
done
for scene in pipes sockets files devices coroutines; do
  check "transfers are whole: $scene" look_ahead -- transfers $scene 100
done
# The last of these looks for the engine where a build directory has it.
parts=/testsuite/afdo.converter/record/lookahead/parts
mkdir -p "${parts%/*}" && mv /bin/parts $parts
for part in $($parts --list); do
  check "part: $part" $parts "$part"
done

echo '=== afdo Summary ==='
poweroff -f
