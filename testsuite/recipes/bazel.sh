#!/bin/bash
# bazel.sh SOURCES DIRECTORY
# Build Brotli by the manual's recipe, in Bazel's sandbox, and check what a
# change of the profile rebuilds.  BAZELRC may name a file of more options.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=testsuite/recipes/common.sh
source "$(dirname "$0")/common.sh"

start c/enc/encode.c "$@"
copy_once "$sources" tree
cat - ${BAZELRC:+"$BAZELRC"} >tree/.bazelrc <<END
startup --output_base=$PWD/output --max_idle_secs=60
build --spawn_strategy=sandboxed
# Brotli 1.0.9 is older than this warning, and has -Werror.
build --copt=-Wno-vla-parameter
END
trap 'cd tree && bazel shutdown' EXIT

# expect WHAT COMMAND...
expect () {
  "${@:2}" || fail "it is not so that $1"
}

differ () {
  ! cmp -s "$@"
}

commands=$(recipe Bazel)
rebuild=$(tail -n 1 <<<"$commands")
step plain tree "$(head -n 1 <<<"$commands")"
copy_once tree/bazel-bin/brotli recorded
strip -o plain recorded
step recipe tree "$(tail -n +2 <<<"$commands")"
[[ -e optimized ]] || strip -o optimized tree/bazel-bin/brotli
expect 'the sandbox was used' grep -q 'processes:.*sandbox' recipe.log
expect 'the profile changed the code' differ plain optimized
expect 'the output is the same' \
  cmp <(./plain -c tree/c/enc/encode.c) <(./optimized -c tree/c/enc/encode.c)

step unchanged tree "$rebuild"
expect 'nothing is rebuilt for nothing' grep -q '1 process: 1 internal' unchanged.log

# Train on the quickest setting, which runs other code.
step changed tree "
  afdo record -- sh -c 'for i in \$(seq 200); do cat c/*/*.c; done | ../recorded -q 1 -c >/dev/null'
  afdo convert -b ../recorded -o afdo/app.afdo perf.data
  $rebuild"
strip -o changed tree/bazel-bin/brotli
expect 'another profile gives other code' differ optimized changed
