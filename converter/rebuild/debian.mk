# Include this in debian/rules to compile with the profile debian/afdo.txt.
# SPDX-License-Identifier: GPL-3.0-or-later

# Under afdo-rebuild, its profile is used instead.
ifndef AFDO_PROFILE
  ifeq ($(wildcard debian/afdo.txt),)
    $(error debian/afdo.txt: no such profile; make it with \
            'afdo convert --format text -o debian/afdo.txt')
  endif
  export AFDO_PROFILE := $(CURDIR)/debian/afdo.txt
  # dh_clean removes this.
  export AFDO_WORK_DIRECTORY := $(CURDIR)/debian/.debhelper/afdo
  export COMPILER_PATH := \
    $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../../lib/afdo/rebuild)
  # ccache cannot see the options, and would return objects made without them.
  export CCACHE_DISABLE := 1
endif
