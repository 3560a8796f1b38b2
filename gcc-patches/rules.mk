# make check-gcc-patches.  See README.md in this folder.
# SPDX-License-Identifier: GPL-3.0-or-later

GCC_TARBALL = /usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz

.PHONY: check-gcc-patches

# GCC's makefiles get the number of jobs, but none of our options or variables.
check-gcc-patches:
	@MAKEFLAGS='$(filter -j%,$(MAKEFLAGS) $(IN_PARALLEL))' \
	  gcc-patches/check.sh '$(GCC_TARBALL)' '$(BUILD)/gcc-patches'
