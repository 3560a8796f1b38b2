# make check.  See docs/testing.md.
# SPDX-License-Identifier: GPL-3.0-or-later

# Run only the suites whose names contain one of these words...
TESTS =
# ...and in them, only the cases whose names contain this glob.
CASE =
# If this names a file of regular expressions, only tests that match one may be
# skipped.
EXPECTED_SKIPS =

TEST_BUILD = $(BUILD)/testsuite
TEST_RESULTS = $(TEST_BUILD)/results
# What cannot be built or run for this processor.
UNPORTED_TESTS = $(if $(LOOKAHEAD_ENGINE),,testsuite/tools/check-lookahead.c \
                   testsuite/afdo.converter/record/lookahead/%)
find_tests = $(filter-out $(UNPORTED_TESTS),$(call find_files,$(1),$(2)))
UNIT_SOURCES := $(call find_tests,testsuite/afdo.common \
                                  testsuite/afdo.converter,*.c)
UNIT_PROGRAMS = $(UNIT_SOURCES:%.c=$(BUILD)/%)
TEST_TOOLS = $(patsubst %.c,$(BUILD)/%,$(call find_tests,testsuite/tools,*.c))

# The suite FOLDER/NAME is the file afdo.FOLDER/NAME.c or afdo.FOLDER/NAME.exp.
UNIT_SUITES = $(UNIT_SOURCES:testsuite/afdo.%.c=%)
SCRIPT_SUITES := $(patsubst testsuite/afdo.%.exp,%,$(call find_tests, \
  $(addprefix testsuite/afdo.,converter plugin manual tree),*.exp))
ALL_SUITES = $(UNIT_SUITES) $(SCRIPT_SUITES)
suites_matching = \
  $(or $(strip $(foreach suite,$(ALL_SUITES), \
                 $(if $(findstring $(1),$(suite)),$(suite)))), \
       $(error no test suite matches '$(1)'))
SUITES = $(sort $(foreach word,$(or $(TESTS),/), \
                  $(call suites_matching,$(word:.exp=))))
summaries = $(patsubst %,$(TEST_RESULTS)/%/afdo.sum,$(1))
SUMMARIES = $(call summaries,$(SUITES))

.PHONY: check

check:
	@command -v runtest >/dev/null || { echo >&2 \
	  "runtest is missing; run 'make deps', or install DejaGnu"; exit 1; }
	@$(MAKE) $(IN_PARALLEL) $(SUMMARIES)
	@awk -v expected_skips='$(EXPECTED_SKIPS)' -f testsuite/summarize.awk \
	  $(SUMMARIES)

$(BUILD)/obj/libsupport.a: $(call objects, \
  $(filter-out %/check.c,$(wildcard testsuite/support/*.c)))

$(UNIT_PROGRAMS): $(BUILD)/obj/testsuite/support/check.o
$(UNIT_PROGRAMS) $(TEST_TOOLS): $(BUILD)/%: $(BUILD)/obj/%.o \
    $(BUILD)/obj/libsupport.a $(BUILD)/obj/libconverter.a \
    $(BUILD)/obj/libcommon.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) \
	  $(CONVERTER_LIBS) -o $@

# Run the suite $* in the target's directory, with the arguments $(1) of
# runtest.  Its verdict is in the summary, so a failure does not stop the other
# suites.
define runtest
@rm -rf $(@D) && mkdir -p $(@D)
@cd $(@D) && { AFDO_BUILD='$(abspath $(BUILD))' TARGET_GCC='$(TARGET_GCC)' \
  SUITE=$* CASE='$(CASE)' DEJAGNU=/dev/null runtest --tool afdo \
  --srcdir '$(CURDIR)/testsuite' $(1) \
  </dev/null >runtest.out 2>&1 || sed -n '/^Running .*exp/,$$p' runtest.out; }
@echo 'Ran $*'
endef

$(call summaries,$(UNIT_SUITES)): $(call summaries,%): $(TEST_BUILD)/afdo.% FORCE
	$(call runtest,afdo.unit/unit.exp)

$(call summaries,$(SCRIPT_SUITES)): $(call summaries,%): all $(TEST_TOOLS) \
    $(if $(LOOKAHEAD_ENGINE),$(STAND_IN_QEMU)) FORCE
	$(call runtest,afdo.$*.exp)

# These run make in the sources, side by side, and must find nothing to build.
$(call summaries,tree/install $(filter manual/%,$(SCRIPT_SUITES))): man
$(call summaries,manual/estimation tree/tallies): cost-fit

# It needs the variables above.
include testsuite/afdo.gcc/check-gcc.mk
