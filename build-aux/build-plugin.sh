#!/bin/sh
# Build and install the plugin for a compiler, from the installed sources.
# SPDX-License-Identifier: GPL-3.0-or-later

set -eu

case $#:${1-} in
  1:[!-]*) gcc=$1 ;;
  *) echo "usage: $0 COMPILER" >&2; exit 2 ;;
esac

fail ()
{
  echo "$0: error: $*" >&2
  exit 1
}

prefix=$(realpath "$(dirname "$0")/../..")
version=$("$gcc" -dumpfullversion) \
  || fail "$gcc: not a GCC that runs; name one, with its path under sudo"
[ -w "$prefix/lib/afdo" ] \
  || fail "$prefix/lib/afdo: cannot write; run this with sudo"
case $gcc in */*) gcc=$(realpath --no-symlinks "$gcc") ;; esac

cd "$prefix/share/afdo/source"
[ -f "$("$gcc" -print-file-name=plugin)/include/gcc-plugin.h" ] \
  || GCC_VERSION=${version%%.*} build-aux/dependencies.sh install

build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
trap 'exit 1' HUP INT TERM
echo "Building the plugin for GCC $version"
make -s -j"$(nproc)" install-plugin TARGET_GCC="$gcc" BUILD="$build" \
  PREFIX="$prefix" DESTDIR=
