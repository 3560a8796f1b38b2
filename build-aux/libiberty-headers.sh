#!/bin/sh
# Make <libiberty/NAME.h> work where libiberty's headers have no such folder.
# SPDX-License-Identifier: GPL-3.0-or-later
#
#   libiberty-headers.sh FOLDER PLUGIN-INCLUDE COMPILER...
#
# Fedora and RHEL install two of them, at the top.  GCC's plugin headers have
# copies of the other two.  The sources may use no more than these four.

set -eu

folder=$1 plugin_include=$2
shift 2
rm -rf "$folder"
echo '#include <libiberty/hashtab.h>' | "$@" -E -x c - >/dev/null 2>&1 && exit

mkdir -p "$folder"
for name in libiberty.h demangle.h; do
  echo "#include <$name>" >"$folder/$name"
done
for name in hashtab.h safe-ctype.h; do
  echo "#include \"$plugin_include/$name\"" >"$folder/$name"
done
