# The QEMU plugin behind "afdo record --mode emulate".
# SPDX-License-Identifier: GPL-3.0-or-later

QEMU_PLUGIN = $(BUILD)/lib/afdo/qemu-branches.so
QEMU_PLUGIN_SOURCES = $(sort $(wildcard converter/record/qemu/*.c)) \
                      converter/record/launch.c common/base.c

all: $(QEMU_PLUGIN)
$(BUILD)/bin/afdo: | $(QEMU_PLUGIN)

# QEMU cannot load a sanitizer's run-time library.
$(QEMU_PLUGIN): $(QEMU_PLUGIN_SOURCES) common/base.h \
                converter/record/launch.h converter/record/records.h \
                $(wildcard converter/record/qemu/*.h)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(filter-out -fsanitize%,$(ALL_CFLAGS) $(LDFLAGS)) \
	  -shared $(QEMU_PLUGIN_SOURCES) -Wl,--exclude-libs,ALL -liberty -pthread \
	  -o $@
