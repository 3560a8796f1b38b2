# What .ci/run and .ci/run-long share.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

readonly log=build/ci.log
readonly sanitizers='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'
passed=0
failed=0

# Run a command, and add its tests to the totals.  A failure that no test
# accounts for counts as one.
stage ()
{
  printf '\n=== [%d s] %s\n' $SECONDS "$*"
  mkdir -p build
  "$@" 2>&1 | tee $log
  local status=$? stage_passed=0 stage_failed=0
  if [[ $(<$log) =~ ([0-9]+)\ passed,\ ([0-9]+)\ failed ]]; then
    stage_passed=${BASH_REMATCH[1]}
    stage_failed=${BASH_REMATCH[2]}
  fi
  ((passed += stage_passed))
  ((failed += status != 0 && stage_failed == 0 ? 1 : stage_failed))
}

# Run make with these arguments.  A warning is a failure, and so is a skipped
# test that is not expected.
strict_stage ()
{
  stage make -s "$@" WERROR=-Werror EXPECTED_SKIPS=.ci/expected-skips.txt
}

# Likewise for "make check" under ASan and UBSan.
sanitized_stage ()
{
  strict_stage check CFLAGS="$sanitizers" "$@"
}

# Install GCC of version $1, and run the plugin's suites and those in $2 with it.
gcc_stages ()
{
  local toolchain=$PWD/build/toolchain-$1
  [ -x "$toolchain/bin/gcc" ] \
    || stage micromamba create -q -y -p "$toolchain" -c conda-forge \
         "gcc=$1" "gxx=$1" gmp
  strict_stage check "BUILD=build/gcc-$1" "TARGET_GCC=$toolchain/bin/gcc" \
    TESTS="plugin/ correlate/ build/flags tree/bench ${2-}"
}

finish ()
{
  printf '\n=== [%d s] Total\n%d passed, %d failed\n' $SECONDS $passed $failed
  ((failed == 0))
}
