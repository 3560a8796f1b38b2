# Trials on other systems.  See docs/testing.md.
# SPDX-License-Identifier: GPL-3.0-or-later

RELEASE = trixie
ROOT = $(BUILD)/roots/$(RELEASE)
# The README's commands.
IN_ROOT = make deps demo && make deps check

.PHONY: check-debian check-rpm

check-debian:
	testsuite/systems/in-debian.sh '$(RELEASE)' '$(ROOT)' '$(IN_ROOT)'

check-rpm: dist
	testsuite/systems/as-fedora.sh $(BUILD)/$(DIST).tar.gz $(BUILD)/rpm
