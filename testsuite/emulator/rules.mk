# The stand-in for QEMU in the tests.  See emulator.c.
# SPDX-License-Identifier: GPL-3.0-or-later

STAND_IN_QEMU = $(BUILD)/testsuite/emulator/qemu-$(LOOKAHEAD_MACHINE)
STAND_IN_FLAGS = $(ALL_CPPFLAGS) \
  $(filter-out -fsanitize% --coverage,$(ALL_CFLAGS) $(LDFLAGS))

$(STAND_IN_QEMU)-follow.o: testsuite/emulator/follow.c $(LOOKAHEAD_ENGINE)
	@mkdir -p $(@D)
	$(CC) $(STAND_IN_FLAGS) -mgeneral-regs-only -fno-builtin -fno-lto -r \
	  $< $(LOOKAHEAD)/engine/$(LOOKAHEAD_CPU)/*.c -o $@

$(STAND_IN_QEMU): $(STAND_IN_QEMU)-follow.o \
    $(call objects,testsuite/emulator/emulator.c \
      $(addprefix converter/record/emulate/qemu/,channel.c history.c)) \
    $(BUILD)/obj/libconverter.a $(BUILD)/obj/libcommon.a
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,-z,now $^ $(CONVERTER_LIBS) -o $@
