#!/bin/bash
# Prove the series: each new test fails before its patch and passes after it,
# and GCC's related tests give the same results as without the series.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   check.sh TARBALL DIRECTORY
#
# DIRECTORY keeps the sources and the build, so a second run is short.

set -euo pipefail

QUILT_PATCHES=$(realpath "$(dirname "$0")")
export QUILT_PATCHES
tarball=$1
top=$(realpath -m "$2")
readonly src=$top/src obj=$top/obj log=$top/build.log
readonly related_tests=(tree-prof.exp 'vect.exp=vect-*peel*.c')

die ()
{
  echo "$0: $*" >&2
  exit 1
}

logged ()
{
  "$@" >>"$log" 2>&1 || die "'$*' failed; see $log"
}

quilt ()
{
  (cd "$src" && command quilt --quiltrc - "$@")
}

unpack ()
{
  [ -f "$tarball" ] || die "$tarball is missing; run 'make deps" \
    "check-gcc-patches', or set GCC_TARBALL to the sources of GCC 12"
  mkdir -p "$src.new"
  tar -xf "$tarball" -C "$src.new" --strip-components=1
  mv "$src.new" "$src"
}

# An unoptimized C compiler with no optional parts is the quickest to build.
configure ()
{
  "$src/configure" --enable-languages=c --enable-checking=release \
    --disable-{bootstrap,multilib,lto,analyzer,plugin,nls} --without-isl \
    --with-system-zlib --enable-default-pie \
    MAKEINFO=missing CFLAGS=-O0 CXXFLAGS=-O0
}

build ()
{
  logged make -C "$obj/gcc" cc1 xgcc specs
}

# Print the results of the tests that the arguments select.  The headers,
# libraries and start files that we do not build are those of the system's GCC.
run_tests ()
{
  local runtime
  runtime=$(dirname "$(gcc-12 -print-libgcc-file-name)")
  rm -rf "$top/tests"
  mkdir "$top/tests"
  cd "$top/tests"
  {
    cat "$obj/gcc/site.exp"
    echo "set tmpdir $PWD"
    echo "set GCC_UNDER_TEST {$obj/gcc/xgcc -B$obj/gcc/ -B$runtime/}"
  } >site.exp
  runtest --tool gcc "$@" </dev/null >runtest.out 2>&1 || true
  grep -E '^(X?PASS|X?FAIL|UNRESOLVED|ERROR):' gcc.sum \
    || die "no test ran; see $PWD/runtest.out"
}

# Apply the next patch, and test it both before and after rebuilding.
check_next_patch ()
{
  local patch tests test results
  logged quilt push --fuzz=0
  patch=$(basename "$(quilt top)")
  tests=$(quilt files | sed -n 's|^gcc/testsuite/.*/\(.*\.c\)$|\1|p' | xargs)

  results=$(run_tests "auto-profile.exp=${tests:?$patch has no test}")
  for test in $tests; do
    grep -q "^FAIL: [^ ]*/$test" <<<"$results" \
      || die "$test does not fail without $patch"
  done

  build
  results=$(run_tests auto-profile.exp)
  if grep -v '^PASS' <<<"$results"; then
    die "tests fail with $patch; see $top/tests/gcc.log"
  fi
  echo "$patch: fails before and passes after: $tests"
}

mkdir -p "$obj"
: >"$log"
[ -d "$src" ] || unpack
if quilt top &>/dev/null; then
  logged quilt pop -a -f
fi

echo "Building GCC without the series; see $log"
cd "$obj"
[ -f Makefile ] || logged configure
logged make configure-gcc all-build-lib{iberty,cpp} \
  all-lib{iberty,cpp,decnumber,backtrace,cody}
logged make -C gcc site.exp
build
mkdir -p "$top/stock"
cp gcc/cc1 "$top/stock"
(run_tests "${related_tests[@]}") >"$top/stock/results"

while quilt next &>/dev/null; do
  check_next_patch
done

(run_tests "${related_tests[@]}") | diff "$top/stock/results" - \
  || die "the series changes the results of GCC's own tests"
echo "GCC's related tests are unchanged:" \
  "$(grep -c ^PASS "$top/stock/results") of" \
  "$(wc -l <"$top/stock/results") pass"
