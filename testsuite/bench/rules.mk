# The benchmark; see docs/performance.md.
# SPDX-License-Identifier: GPL-3.0-or-later

# Options for testsuite/bench/bench.py, such as --programs=lua.
BENCHFLAGS =

.PHONY: bench
bench: all
	python3 -B testsuite/bench/bench.py --build $(BUILD) \
	  --gcc $(TARGET_GCC) $(BENCHFLAGS)
