# The library that "afdo optimize" preloads into a build.
# SPDX-License-Identifier: GPL-3.0-or-later

PRELOAD_LIBRARY = $(BUILD)/lib/afdo/add-flags.so

$(BUILD)/bin/afdo: | $(PRELOAD_LIBRARY)

$(PRELOAD_LIBRARY): $(wildcard converter/optimize/preload/*.[ch]) \
                    common/base.c common/base.h
	$(link_guest_library)
