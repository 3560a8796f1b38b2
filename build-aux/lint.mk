# make lint.  Each file has a stamp, so a second run checks only what changed.
# SPDX-License-Identifier: GPL-3.0-or-later

# The files to check.  Those whose layout is the test are left out.
LINT_FILES := $(sort $(shell find $(SOURCE_DIRECTORIES) -type f \
  ! -path 'testsuite/fixtures/*' ! -path 'testsuite/afdo.plugin/*'))
LINT = $(BUILD)/lint
SHELL_SCRIPTS = $(filter %.sh %.bash .ci/run%,$(LINT_FILES))
PYTHON_SCRIPTS = $(filter %.py,$(LINT_FILES))
# The benchmark's workloads include headers that only "make bench" fetches.
TIDY_FILES = $(filter-out testsuite/bench/workloads/%, \
               $(filter %.cc,$(LINT_FILES)) $(filter %.c,$(LINT_FILES)))
LAYERED_FILES = $(filter %.c %.cc %.h, \
                  $(call find_files,common converter plugin,*))
LINT_STAMPS = \
  $(LINT)/layers \
  $(patsubst %,$(LINT)/%.format,$(filter %.c %.cc %.h,$(LINT_FILES))) \
  $(patsubst %,$(LINT)/%.shellcheck,$(SHELL_SCRIPTS)) \
  $(if $(PYTHON_SCRIPTS),$(LINT)/python) \
  $(TIDY_FILES:%=$(LINT)/%.tidy)

# Bound the analyzer's steps in each function, which are most of the time.
TIDY_FLAGS = $(WARNINGS) -Wno-missing-field-initializers -fno-caret-diagnostics \
             -Xclang -analyzer-config -Xclang max-nodes=10000
TIDY_LANGUAGE = -std=gnu11 $(ALL_CPPFLAGS)
$(LINT)/%.cc.tidy: TIDY_LANGUAGE = -std=gnu++14 $(PLUGIN_CPPFLAGS)
TIDY_CC = $(CC)

AARCH64_STAMPS = $(LINT)/$(LOOKAHEAD)/aarch64/% \
                 $(LINT)/$(LOOKAHEAD)/engine/aarch64/%
$(AARCH64_STAMPS): TIDY_CC = $(AARCH64_CC)
$(AARCH64_STAMPS): TIDY_FLAGS += --target=aarch64-linux-gnu
$(AARCH64_STAMPS): TIDY_LANGUAGE = -std=gnu11 -I$(LOOKAHEAD)/aarch64 \
                                   $(ALL_CPPFLAGS)

.PHONY: lint lint-stamps

lint:
	@$(MAKE) $(IN_PARALLEL) --keep-going --output-sync lint-stamps

lint-stamps: $(LINT_STAMPS)
	@echo 'Lint found nothing'

$(LINT)/layers: build-aux/check-layers.awk build-aux/layers.txt $(LAYERED_FILES)
	@awk -f $^
	@mkdir -p $(@D) && touch $@

$(LINT)/%.format: % .clang-format
	@clang-format --dry-run -Werror $<
	@mkdir -p $(@D) && touch $@

$(LINT)/%.tidy: % .clang-tidy | $(BUILD)/include/commands.def
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(TIDY_LANGUAGE) $(TIDY_FLAGS)
	@$(TIDY_CC) $(filter-out -std=%,$(TIDY_LANGUAGE)) -MM -MP -MT $@ -MF $@.d $<
	@touch $@

$(LINT)/%.shellcheck: %
	@shellcheck --external-sources --source-path=SCRIPTDIR $<
	@mkdir -p $(@D) && touch $@

$(LINT)/python: $(PYTHON_SCRIPTS)
	@flake8 $^
	@mypy --strict --no-error-summary --cache-dir=$(LINT)/mypy $^
	@mkdir -p $(@D) && touch $@

-include $(wildcard $(LINT_STAMPS:=.d))
