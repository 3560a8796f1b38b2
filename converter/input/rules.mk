# The reader of pprof files, which protobuf-c generates.
# SPDX-License-Identifier: GPL-3.0-or-later

PPROF = converter/input/pprof.pb-c

$(BUILD)/include/%.pb-c.c $(BUILD)/include/%.pb-c.h: %.proto \
    | $(BUILD)/obj/dependencies.ok
	@mkdir -p $(@D)
	protoc-c --c_out=$(BUILD)/include $<

$(BUILD)/obj/$(PPROF).o: $(BUILD)/include/$(PPROF).c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $< -o $@

$(BUILD)/obj/converter/input/pprof.o: $(BUILD)/include/$(PPROF).h
$(BUILD)/obj/libconverter.a: $(BUILD)/obj/$(PPROF).o
CONVERTER_LIBS += -lprotobuf-c
$(BUILD)/lint/converter/input/pprof.c.tidy: $(BUILD)/include/$(PPROF).h
