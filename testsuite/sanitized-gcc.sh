#!/bin/sh
# gcc, able to load a plugin that was built with ASan.  Its run-time library
# must come first in the compiler, which never frees all its memory.
# SPDX-License-Identifier: GPL-3.0-or-later

case $* in
  *-fplugin=*)
    LD_PRELOAD=$(gcc -print-file-name=libasan.so)
    export LD_PRELOAD ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0"
    ;;
esac
exec gcc "$@"
