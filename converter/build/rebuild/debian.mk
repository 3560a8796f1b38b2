# Include this in debian/rules to compile with the profile debian/afdo.txt.
# SPDX-License-Identifier: GPL-3.0-or-later

# Under afdo-rebuild, its profile is used instead.
ifndef AFDO_PROFILE
  ifeq ($(wildcard debian/afdo.txt),)
    $(error debian/afdo.txt: no such profile; make it with \
            'afdo convert --format text -o debian/afdo.txt')
  endif
  export AFDO_PROFILE := $(CURDIR)/debian/afdo.txt
  export AFDO_WORK_DIRECTORY := $(CURDIR)/debian/.debhelper/afdo
  # A rule for this would become the default goal, or clash with the package's.
  ifneq ($(filter clean,$(MAKECMDGOALS)),)
    $(shell rm -rf debian/.debhelper/afdo)
  endif
  afdo_compilers := \
    $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../../lib/afdo/rebuild)
  export COMPILER_PATH := $(afdo_compilers)$(if $(COMPILER_PATH),:$(COMPILER_PATH))
  # ccache cannot see the options, and would return objects made without them.
  export CCACHE_DISABLE := 1
endif
