#!/bin/sh
# gcc, able to load a plugin that was built with ASan.  Its run-time library
# must come first in the compiler, which never frees all its memory, and
# whose own operator delete calls free.
# SPDX-License-Identifier: GPL-3.0-or-later

case $* in
  *-fplugin=*)
    LD_PRELOAD=$(gcc -print-file-name=libasan.so)
    ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0:alloc_dealloc_mismatch=0
    export LD_PRELOAD ASAN_OPTIONS
    ;;
esac
exec gcc "$@"
