#!/bin/bash
# run.sh AFDO REDIS-TREE DIRECTORY [GLOB]
# Run those tests of Redis and CPython whose names match GLOB, while AFDO looks
# ahead very often.  A test that fails is run again unrecorded, to see whose
# fault that is.  The logs go in DIRECTORY.
# SPDX-License-Identifier: GPL-3.0-or-later

set -eu

# The tests listen and connect, so they get a network with only a loopback.
# They also need the SIGINT that a shell has its background jobs ignore.
if [[ ! -v HAS_OWN_NETWORK ]]; then
  exec env --default-signal HAS_OWN_NETWORK=1 unshare --net "$0" "$@"
fi
ip link set lo up

afdo=$(realpath "$1") redis_tree=$(realpath "$2") wanted=${4-*}
mkdir -p "$3/src"
cd "$3"
cp -r "$redis_tree/tests" .
for program in redis-{server,cli,benchmark}; do
  path=$(command -v "$program")
  ln -sf "$path" src
done
failures=0

check () {
  local name=$1 log=${1//\//-} verdict=PASS
  shift
  # shellcheck disable=SC2053
  [[ $name = $wanted ]] || return 0
  if ! "$afdo" record --mode lookahead -F 2000 -- "$@" &>"$log.log"; then
    if "$@" &>"$log.unrecorded.log"; then
      verdict=FAIL failures=$((failures + 1))
    else
      verdict=UNSUPPORTED
    fi
  fi
  echo "$verdict: $name ($(grep -ao 'looked ahead [0-9]* times' "$log.log"))"
}

for unit in unit/{networking,pubsub,scripting,shutdown,pause,tracking} \
    unit/type/list integration/{replication-2,replication-3,rdb,shutdown}; do
  check "redis/$unit" tclsh tests/test_helper.tcl --single "$unit" \
    --clients 1 --no-latency --skiptest '/[Bb]ind' --skiptest '/Protected mode'
done

for module in signal threading threadsignals epoll poll select selectors \
    eintr subprocess fork1 wait4 pty faulthandler; do
  check python/$module /usr/bin/python3 -m test -v -u none test_$module
done
check python/socket /usr/bin/python3 -m test -v -u none test_socket \
  -m 'BasicTCPTest*' -m '*msg*TCPTest' -m '*UnixStreamTest' -m 'Sendfile*' \
  -m 'Interrupted*' -m '*Timeout*' -m 'NonBlocking*' -m '*FileObject*' \
  -i '*UDPLITE*'

rm -f perf.data
((failures == 0))
