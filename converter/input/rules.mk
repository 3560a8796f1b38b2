# The reader and writer of pprof files, which protobuf-c generates.
# SPDX-License-Identifier: GPL-3.0-or-later

PPROF = converter/input/pprof.pb-c

$(BUILD)/include/%.pb-c.c $(BUILD)/include/%.pb-c.h: %.proto \
    | $(BUILD)/obj/dependencies.ok
	@mkdir -p $(@D)
	protoc-c --c_out=$(BUILD)/include $<

$(BUILD)/obj/$(PPROF).o: $(BUILD)/include/$(PPROF).c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $< -o $@

PPROF_USERS = converter/input/pprof converter/report/export-pprof

$(PPROF_USERS:%=$(BUILD)/obj/%.o): $(BUILD)/include/$(PPROF).h
$(BUILD)/obj/libconverter.a: $(BUILD)/obj/$(PPROF).o
CONVERTER_LIBS += -lprotobuf-c
$(PPROF_USERS:%=$(BUILD)/lint/%.c.tidy): $(BUILD)/include/$(PPROF).h
