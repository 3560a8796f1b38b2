# The QEMU plugin behind "afdo record --mode emulate".
# SPDX-License-Identifier: GPL-3.0-or-later

QEMU_PLUGIN = $(BUILD)/lib/afdo/qemu-branches.so

$(BUILD)/bin/afdo: | $(QEMU_PLUGIN)

$(QEMU_PLUGIN): $(sort $(wildcard converter/record/emulate/qemu/*.[ch] \
                                  converter/record/emulate/launch.[ch] \
                                  common/util/base.[ch])) \
                converter/record/emulate/protocol.h converter/record/records.h
	$(link_guest_library)
