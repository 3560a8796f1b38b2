# make check.  See docs/testing.md.
# SPDX-License-Identifier: GPL-3.0-or-later

# Run only the suites whose names contain one of these words...
TESTS =
# ...and in them, only the cases whose names contain this glob.
CASE =

TEST_BUILD = $(BUILD)/testsuite
TEST_RESULTS = $(TEST_BUILD)/results
UNIT_SOURCES = $(filter-out %/check.c,$(wildcard testsuite/unit/*.c))
UNIT_PROGRAMS = $(UNIT_SOURCES:%.c=$(BUILD)/%)
TEST_TOOLS = $(patsubst %.c,$(BUILD)/%,$(wildcard testsuite/tools/*.c))

# A suite is named plugin/NAME, converter/NAME, manual/NAME or unit/NAME.
ALL_SUITES = \
  $(patsubst testsuite/afdo.%.exp,%, \
    $(wildcard $(patsubst %,testsuite/afdo.%/*.exp,plugin converter manual))) \
  $(UNIT_SOURCES:testsuite/%.c=%)
suites_matching = \
  $(or $(strip $(foreach suite,$(ALL_SUITES), \
                 $(if $(findstring $(1),$(suite)),$(suite)))), \
       $(error no test suite matches '$(1)'))
SUITES = $(sort $(foreach word,$(or $(TESTS),/), \
                  $(call suites_matching,$(word:.exp=))))
SUMMARIES = $(SUITES:%=$(TEST_RESULTS)/%/afdo.sum)

.PHONY: check

check:
	@command -v runtest >/dev/null || { echo >&2 \
	  "runtest is missing; run 'make deps', or install DejaGnu"; exit 1; }
	@$(MAKE) $(IN_PARALLEL) $(SUMMARIES)
	@awk -f testsuite/summarize.awk $(SUMMARIES)

$(BUILD)/obj/libsupport.a: $(call objects,$(wildcard testsuite/support/*.c))

$(UNIT_PROGRAMS): $(BUILD)/obj/testsuite/unit/check.o
$(UNIT_PROGRAMS) $(TEST_TOOLS): $(BUILD)/%: $(BUILD)/obj/%.o \
    $(BUILD)/obj/libsupport.a $(BUILD)/obj/libconverter.a \
    $(BUILD)/obj/libcommon.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) \
	  $(CONVERTER_LIBS) -o $@

# Run the file $(2) of testsuite/afdo.$(1) in the target's directory.  Its
# verdict is in the summary, so a failure does not stop the other suites.
define runtest
@rm -rf $(@D) && mkdir -p $(@D)
@cd $(@D) && { AFDO_BUILD='$(abspath $(BUILD))' TARGET_GCC='$(TARGET_GCC)' \
  CASE='$(CASE)' DEJAGNU=/dev/null runtest --tool afdo \
  --srcdir '$(CURDIR)/testsuite' --directory afdo.$(1) $(2) \
  </dev/null >runtest.out 2>&1 || sed -n '/^Running .*exp/,$$p' runtest.out; }
@echo 'Ran $(1)/$*'
endef

$(TEST_RESULTS)/unit/%/afdo.sum: $(TEST_BUILD)/unit/% FORCE
	$(call runtest,unit,unit.exp=$*)

$(TEST_RESULTS)/converter/%/afdo.sum: all $(TEST_TOOLS) FORCE
	$(call runtest,converter,$*.exp)

$(TEST_RESULTS)/plugin/%/afdo.sum: all $(TEST_TOOLS) FORCE
	$(call runtest,plugin,$*.exp)

$(TEST_RESULTS)/manual/%/afdo.sum: all man FORCE
	$(call runtest,manual,$*.exp)

# These run make in the sources, side by side, and must find nothing to build.
$(TEST_RESULTS)/converter/install/afdo.sum: man
$(TEST_RESULTS)/manual/estimation/afdo.sum: cost-fit
