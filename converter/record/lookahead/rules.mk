# "afdo record --mode lookahead", and its engine.
# SPDX-License-Identifier: GPL-3.0-or-later

LOOKAHEAD = converter/record/lookahead
LOOKAHEAD_MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
LOOKAHEAD_CPU = $(subst _,-,$(LOOKAHEAD_MACHINE))

ifeq ($(wildcard $(LOOKAHEAD)/$(LOOKAHEAD_CPU)),)

LOOKAHEAD_SOURCES = $(LOOKAHEAD)/unsupported.c

else

LOOKAHEAD_SOURCES = $(filter-out %/unsupported.c, \
  $(sort $(wildcard $(LOOKAHEAD)/*.c $(LOOKAHEAD)/$(LOOKAHEAD_CPU)/*.c)))
ALL_CPPFLAGS += -I$(LOOKAHEAD)/$(LOOKAHEAD_CPU)

LOOKAHEAD_ENGINE = $(BUILD)/lib/afdo/lookahead-engine

$(BUILD)/bin/afdo \
$(BUILD)/testsuite/afdo.converter/record/lookahead/parts: | $(LOOKAHEAD_ENGINE)

# A string instruction is too slow to clear each step.
ENGINE_FLAGS_x86-64 = -mstringop-strategy=unrolled_loop -lZydis

# The engine's own code must leave the vector registers alone, and so must not
# turn loops into calls of memcpy.  Sanitizers and coverage make system calls.
$(LOOKAHEAD_ENGINE): $(sort $(wildcard $(LOOKAHEAD)/protocol.h \
    converter/input/value-record.h common/profile/value-class.h \
    $(LOOKAHEAD)/$(LOOKAHEAD_CPU)/*.h $(LOOKAHEAD)/engine/*.[ch] \
    $(LOOKAHEAD)/engine/$(LOOKAHEAD_CPU)/*.[ch])) | $(BUILD)/obj/dependencies.ok
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) \
	  $(filter-out -fsanitize% --coverage,$(ALL_CFLAGS) $(LDFLAGS)) \
	  -mgeneral-regs-only -fno-builtin -flto -Wl,-z,now \
	  $(filter %.c,$^) $(ENGINE_FLAGS_$(LOOKAHEAD_CPU)) -o $@

endif

$(BUILD)/obj/libconverter.a: $(call objects,$(LOOKAHEAD_SOURCES))
