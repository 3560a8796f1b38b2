# make fuzz.  See docs/testing.md.
# SPDX-License-Identifier: GPL-3.0-or-later

FUZZ_TARGETS = recording profile
FUZZ_RUNS = $(FUZZ_TARGETS:%=fuzz-%)
FUZZ_SECONDS = 300
FUZZ_BUILD = $(BUILD)/fuzz
FUZZ_CFLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined \
              -fno-sanitize-recover=all -Wno-missing-field-initializers

.PHONY: fuzz fuzz-build $(FUZZ_RUNS)

fuzz: $(FUZZ_RUNS)

fuzz-build:
	@$(MAKE) check TESTS=converter/input/mutation
	@$(MAKE) $(IN_PARALLEL) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_CFLAGS)' \
	  $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzzers/%)

$(BUILD)/fuzzers/%: $(BUILD)/obj/testsuite/fuzz/%.o $(BUILD)/obj/libsupport.a \
    $(BUILD)/obj/libconverter.a $(BUILD)/obj/libcommon.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(CONVERTER_LIBS) -o $@

# The corpus grows from run to run.  The seeds come from the mutation test.
$(FUZZ_RUNS): fuzz-%: fuzz-build
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	$(FUZZ_BUILD)/fuzzers/$* -max_total_time=$(FUZZ_SECONDS) -timeout=10 \
	  -artifact_prefix=$(FUZZ_BUILD)/$*- $(FUZZ_BUILD)/corpus/$* \
	  $(BUILD)/testsuite/results/converter/input/mutation/mutation-$*s/seeds
