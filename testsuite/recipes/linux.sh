#!/bin/bash
# linux.sh SOURCES DIRECTORY
# Build a small x86-64 kernel by the manual's recipe, boot it, and count what
# a workload of system calls runs.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=testsuite/recipes/common.sh
source "$(dirname "$0")/common.sh"

start Kbuild "$@"
parts=$top/testsuite/recipes/linux
work=$PWD plain=$PWD/plain optimized=$PWD/optimized profile=$PWD/linux.afdo
mapfile -t commands < <(recipe Linux)
MAKEFLAGS+=' -s'

# Run the recipe's command that has the word $1.
run () {
  (cd "$sources" && eval "$(printf '%s\n' "${commands[@]}" | grep -F "$1")")
}

# build DIRECTORY WORD
# Warnings of GCC, objtool, modpost and the linker all go to standard error.
build () {
  if [[ ! -e $1/.config ]]; then
    make -C "$sources" O="$1" tinyconfig >/dev/null
    cat "$parts/config" >>"$1/.config"
    make -C "$sources" O="$1" olddefconfig 2>/dev/null
  fi
  ! grep ^CONFIG "$parts/config" | grep -vxFf "$1/.config" \
    || fail 'this kernel lacks the options above'
  run "$2" 2>&1 >/dev/null | tee -a "$1/warnings"
  [[ ! -s $1/warnings ]] || fail "the build in $1 was not quiet; remove it to try again"

  mkdir -p "$1.root"
  cp init "$1.root"
  cp "$1"/fs/*/*.ko "$1.root"
  strip --strip-debug "$1.root"/*.ko
  (cd "$1.root" && find . | cpio --quiet -o -H newc) >"$1.initramfs"
}

# boot DIRECTORY ROUNDS SEED
# Record that build, and print its instructions and taken branches.  Time goes
# by instructions, so that our load does not matter.  On an EPYC, the kernel
# keeps its retpolines and return thunks.
boot () {
  local plain=$1
  # shellcheck disable=SC2034,SC2054 # For the recipe; the comma is QEMU's.
  local machine=(-cpu EPYC -m 256 -icount shift=0,sleep=off -no-reboot
                 -nodefaults -display none -serial "file:$1.console"
                 -initrd "$1.initramfs"
                 -append "console=ttyS0 loglevel=5 panic=-1 ROUNDS=$2 SEED=$3")
  run 'afdo record' 2>"$1.log" || fail "$(<"$1.log")"
  if ! grep -aq ^checksum "$1.console" \
    || grep -aE 'WARNING: CPU|BUG:|Oops|panic' "$1.console" >&2; then
    fail "the kernel did not run well; see $1.console"
  fi
  sed -n 's/.* ran \([0-9]*\) instructions and took \([0-9]*\) .*/\1 \2/p' "$1.log"
}

# Print the same for the workload alone, on another seed than the training's.
measure () {
  local idle busy
  idle=$(boot "$1" 0 2) && busy=$(boot "$1" 5000 2) \
    && awk '{ print $3 - $1, $4 - $2 }' <<<"$idle $busy"
}

# Print each function of the build $1, less GCC's suffixes, with the section
# that the source gives it.
sections () {
  objdump -t "$1/vmlinux.o" "$1"/fs/*/*.ko \
    | awk '$3 == "F" { sub (/\..*/, "", $NF)
                       sub (/^\.text\.(hot|unlikely).*/, ".text", $4)
                       print $NF, $4 }' | sort -u
}

# A function that is inlined or not may come and go, but none may move.
check_sections () {
  local moved
  moved=$(awk 'NR == FNR { known[$1]; placed[$0]; next }
               $1 in known && !($0 in placed)' \
            <(sections "$plain") <(sections "$optimized"))
  [[ -z $moved ]] || fail "functions have changed their sections: $moved"
}

check_exclusion () {
  cmp <(objdump -d "$plain/$1" | tail -n +4) \
    <(objdump -d "$optimized/$1" | tail -n +4) \
    || fail "$1 was not left out"
}

# The link pads vmlinux's own .text to megabytes.
code_size () {
  size -A "$1/vmlinux.o" | awk '$1 ~ /^\.text/ { sum += $2 } END { print sum }'
}

gcc -O2 -static -D_GNU_SOURCE "$parts/init.c" -o init
build "$plain" "O=\"\$plain\""
if [[ ! -e $profile ]]; then
  boot "$plain" 20000 1 >/dev/null
  run 'afdo convert'
fi

# Have the plugin say how the profile matched.
mkdir -p matching
afdo () {
  if [[ $1 == flags ]]; then
    echo "$(command afdo "$@") -fplugin-arg-afdo-summary=$work/matching"
  else
    command afdo "$@"
  fi
}
build "$optimized" KCFLAGS
afdo check matching
check_sections
check_exclusion kernel/printk/printk.o

before=$(measure "$plain")
after=$(measure "$optimized")
[[ $(grep -a ^checksum "$plain.console") \
     == "$(grep -a ^checksum "$optimized.console")" ]] \
  || fail 'the two kernels gave different results'
awk '{ printf "instructions:   %d -> %d, %+.1f%%\n", $1, $3, 100 * ($3 / $1 - 1)
       printf "taken branches: %d -> %d, %+.1f%%\n", $2, $4, 100 * ($4 / $2 - 1) }' \
  <<<"$before $after"
echo "bytes of code:  $(code_size "$plain") -> $(code_size "$optimized")"
