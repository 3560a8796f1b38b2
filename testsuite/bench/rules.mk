# The benchmark; see docs/performance.md.
# SPDX-License-Identifier: GPL-3.0-or-later

# Options for testsuite/bench/bench.py, such as --programs=lua.
BENCHFLAGS =

SOLVER_SCALE = $(BUILD)/testsuite/bench/solver-scale

.PHONY: bench
bench: all $(SOLVER_SCALE)
	python3 -B testsuite/bench/bench.py --build $(BUILD) \
	  --gcc $(TARGET_GCC) $(BENCHFLAGS)

.PHONY: bench-solver
bench-solver: $(SOLVER_SCALE)
	$<

$(SOLVER_SCALE): $(call objects,testsuite/bench/solver-scale.c) \
    $(BUILD)/obj/libsupport.a $(BUILD)/obj/libcommon.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMMON_LIBS) -o $@

# See docs/estimation.md.
COST_FIT = $(BUILD)/testsuite/bench/cost-fit

.PHONY: cost-fit
cost-fit: $(COST_FIT)

$(COST_FIT): $(call objects,$(wildcard testsuite/bench/cost-fit/*.c)) \
    $(BUILD)/obj/libconverter.a $(BUILD)/obj/libcommon.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CONVERTER_LIBS) -o $@
