# The QEMU plugin behind "afdo record --mode emulate".
# SPDX-License-Identifier: GPL-3.0-or-later

# Build a library that is loaded into other people's programs, where a
# sanitizer's run-time library cannot follow.
define link_guest_library
@mkdir -p $(@D)
$(CC) $(ALL_CPPFLAGS) $(filter-out -fsanitize%,$(ALL_CFLAGS) $(LDFLAGS)) \
  -shared $(filter %.c,$^) -Wl,--exclude-libs,ALL -liberty -pthread -o $@
endef

QEMU_PLUGIN = $(BUILD)/lib/afdo/qemu-branches.so

$(BUILD)/bin/afdo: | $(QEMU_PLUGIN)

$(QEMU_PLUGIN): $(sort $(wildcard converter/record/qemu/*.[ch] \
                                  converter/record/launch.[ch])) \
                converter/record/records.h common/base.c common/base.h
	$(link_guest_library)
