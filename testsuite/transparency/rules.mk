# make check-transparency REDIS_TREE=DIR: the tests of Redis and CPython, while
# "afdo record" looks ahead very often.
# SPDX-License-Identifier: GPL-3.0-or-later

.PHONY: check-transparency

check-transparency: $(BUILD)/bin/afdo
	@test -d '$(REDIS_TREE)/tests' || { echo >&2 "Give the top of Redis's" \
	  "sources: make check-transparency REDIS_TREE=DIR"; exit 2; }
	testsuite/transparency/run.sh $< '$(REDIS_TREE)' $(BUILD)/transparency
