# make demo.
# SPDX-License-Identifier: GPL-3.0-or-later

.PHONY: demo

demo: all
	@demo/run.sh $(BUILD) $(TARGET_GCC)
