# afdo-rebuild and the parts that add options to a build,
# laid out as they are installed.
# SPDX-License-Identifier: GPL-3.0-or-later

REBUILD_SCRIPT = $(BUILD)/lib/afdo/rebuild/afdo-rebuild.sh
REBUILD_COMPILERS = $(addprefix $(BUILD)/lib/afdo/rebuild/, \
                      cc1 cc1plus f951 lto1)
REBUILD_FRAGMENT = $(BUILD)/share/afdo/debian.mk
PRELOAD_LIBRARY = $(BUILD)/lib/afdo/relocated-gcc.so

all: $(REBUILD_SCRIPT) $(REBUILD_FRAGMENT)

$(BUILD)/bin/afdo: | $(REBUILD_COMPILERS) $(PRELOAD_LIBRARY)

$(PRELOAD_LIBRARY): converter/build/compiler/relocated-gcc.c
	$(link_guest_library)

$(REBUILD_SCRIPT): converter/build/rebuild/afdo-rebuild.sh
	install -D $< $@

$(REBUILD_COMPILERS): converter/build/compiler/compiler.sh
	install -D $< $@

$(REBUILD_FRAGMENT): converter/build/rebuild/debian.mk
	install -D -m 644 $< $@
