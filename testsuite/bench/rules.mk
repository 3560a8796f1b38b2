# The benchmark; see docs/performance.md.
# SPDX-License-Identifier: GPL-3.0-or-later

# Options for testsuite/bench/bench.py, such as --programs=lua.
BENCHFLAGS =

SOLVER_SCALE = $(BUILD)/testsuite/bench/solver-scale
SCORE_RECORDING = $(BUILD)/testsuite/bench/score-recording

.PHONY: bench
bench: all $(SOLVER_SCALE) $(SCORE_RECORDING) \
    $(BUILD)/testsuite/tools/check-lookahead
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

$(COST_FIT): $(call objects,$(addprefix testsuite/bench/cost-fit/, \
    cost-fit.c fit.c processors.c tally.c))
$(SCORE_RECORDING): $(call objects,testsuite/bench/score-recording.c)
$(COST_FIT) $(SCORE_RECORDING): \
    $(call objects,$(addprefix testsuite/bench/cost-fit/, \
      program.c raw-counts.c samples.c score.c)) \
    $(BUILD)/obj/libconverter.a $(BUILD)/obj/libcommon.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) \
	  $(CONVERTER_LIBS) -o $@
