# make check-gcc GCC_TREE=DIR: GCC's own tests, each with a profile of itself.
# SPDX-License-Identifier: GPL-3.0-or-later

# Run one in this many of the torture tests.
TORTURE_STEP = 1
RANDOM_PROGRAMS = 100

.PHONY: check-gcc

check-gcc: $(TEST_RESULTS)/gcc/self-profile/afdo.sum
	@grep -E '^(FAIL|UNRESOLVED|ERROR): ' $< || true
	@sed -nE 's/^(X?PASS|X?FAIL|UNSUPPORTED): ([^ ]+)\/[^ ]+ (\w+ \w+).*/\2 \3 \1/p' \
	  $< | sort | uniq -c
	@! grep -qE '^(FAIL: [^ ]+ (plugin|scrambled) execution|UNRESOLVED|ERROR)' $<

$(TEST_RESULTS)/gcc/self-profile/afdo.sum: $(TEST_RESULTS)/%/afdo.sum: \
    all $(TEST_TOOLS) FORCE
	@test -d '$(GCC_TREE)/gcc/testsuite' || { echo >&2 \
	  "Give the top of GCC's sources: make check-gcc GCC_TREE=DIR"; exit 2; }
	$(call runtest,afdo.$*.exp TORTURE_STEP=$(TORTURE_STEP) \
	  RANDOM_PROGRAMS=$(RANDOM_PROGRAMS) GCC_TREE='$(abspath $(GCC_TREE))')
