# make install, uninstall and dist.  See docs/installing.md.
# SPDX-License-Identifier: GPL-3.0-or-later

PREFIX ?= /usr/local
# Compilers besides TARGET_GCC that get a plugin.
MORE_GCCS =
# Where the links named after the older tools go.
OLD_NAMES_DIR = $(PREFIX)/bin
INSTALL = install

# Not every shell expands the tilde in PREFIX=~/.local.
installed = $(patsubst ~/%,$(HOME)/%,$(DESTDIR)$(1))

# The parts find each other from their own place, so these are not settings.
INSTALLED_BIN = $(call installed,$(PREFIX))/bin
INSTALLED_OLD = $(call installed,$(OLD_NAMES_DIR))
INSTALLED_LIB = $(call installed,$(PREFIX))/lib/afdo
INSTALLED_DATA = $(call installed,$(PREFIX))/share/afdo
INSTALLED_MAN = $(call installed,$(PREFIX))/share/man/man1
INSTALLED_DOC = $(call installed,$(PREFIX))/share/doc/gcc-afdo
INSTALLED_COMPLETION = \
  $(call installed,$(PREFIX))/share/bash-completion/completions

VERSION = $(shell sed -n 's/.*AFDO_VERSION "\(.*\)"/\1/p' common/util/version.h)
DIST = gcc-afdo-$(VERSION)
MAN_PAGES = afdo.1 afdo-rebuild.1 $(OLD_NAMES:=.1) \
            $(patsubst %,afdo-%.1,$(filter-out $(OLD_NAMES),$(COMMANDS)))

# A shell word that names the compiler $(1), as afdo names it.
gcc_name = gcc-$$($(1) -dumpfullversion)-$$($(1) -dumpmachine)

# What build-plugin needs after an upgrade of GCC.
PLUGIN_KIT = Makefile build-aux/install.mk $(wildcard build-aux/dependencies.*) \
             build-aux/libiberty-headers.sh $(call find_files,common plugin,*.*)

# A command that makes the goal $(1) for each of MORE_GCCS.
for_more_gccs = for gcc in $(MORE_GCCS); do \
  name=$(call gcc_name,$$gcc) \
  && $(MAKE) $(1) TARGET_GCC=$$gcc BUILD=$(BUILD)/$$name || exit; done

.PHONY: man more-plugins install install-plugin uninstall dist

man: $(MAN_PAGES:%=$(BUILD)/man/%)

$(BUILD)/man/%.1: build-aux/man-page.sh $(BUILD)/bin/afdo | $(LINKS)
	@mkdir -p $(@D)
	build-aux/man-page.sh $(BUILD)/bin $(subst afdo-,afdo ,$*) >$@

$(BUILD)/man/afdo-rebuild.1: build-aux/man-page.sh $(BUILD)/bin/afdo \
                             $(REBUILD_SCRIPT) | $(LINKS)
	@mkdir -p $(@D)
	build-aux/man-page.sh $(BUILD)/bin afdo-rebuild >$@

install: all man install-plugin
	$(INSTALL) -D -t '$(INSTALLED_BIN)' $(BUILD)/bin/afdo
	ln -sf afdo '$(INSTALLED_BIN)/afdo-rebuild'
	$(INSTALL) -d '$(INSTALLED_OLD)'
	for link in $(OLD_NAMES:%='$(INSTALLED_OLD)/%'); do \
	  test "$$link" -ef '$(INSTALLED_BIN)/afdo' \
	  || ln -sr --backup=simple '$(INSTALLED_BIN)/afdo' "$$link" || exit; \
	done
	$(INSTALL) -D -m 644 -t '$(INSTALLED_LIB)' $(BUILD)/lib/afdo/*.so
	$(if $(LOOKAHEAD_ENGINE),$(INSTALL) -t '$(INSTALLED_LIB)' $(LOOKAHEAD_ENGINE))
	$(INSTALL) -D -t '$(INSTALLED_LIB)/rebuild' $(REBUILD_SCRIPT) \
	  $(REBUILD_COMPILERS)
	$(INSTALL) -D -m 644 -t '$(INSTALLED_DATA)' $(REBUILD_FRAGMENT)
	$(INSTALL) -D -m 644 -t '$(INSTALLED_MAN)' $(MAN_PAGES:%=$(BUILD)/man/%)
	$(INSTALL) -D -m 644 -t '$(INSTALLED_DOC)' README.md
	$(INSTALL) -D -m 644 -t '$(INSTALLED_DOC)/docs' docs/*.*
	$(INSTALL) -D -m 644 -t '$(INSTALLED_DOC)/gcc-patches' \
	  $(addprefix gcc-patches/,README.md series *.patch)
	$(INSTALL) -D -m 644 build-aux/completion.bash '$(INSTALLED_COMPLETION)/afdo'
	$(INSTALL) build-aux/build-plugin.sh '$(INSTALLED_LIB)/build-plugin'
	rm -rf '$(INSTALLED_DATA)/source'
	$(INSTALL) -d '$(INSTALLED_DATA)/source'
	@tar -c --mode=a+rX,go-w $(PLUGIN_KIT) \
	  | tar -xp --no-same-owner -C '$(INSTALLED_DATA)/source'
	+@$(call for_more_gccs,install-plugin)

more-plugins:
	+@$(call for_more_gccs,plugin)

install-plugin: plugin
	$(INSTALL) -D -m 644 -t '$(INSTALLED_LIB)'/$(call gcc_name,$(TARGET_GCC)) \
	  $(BUILD)/plugin/afdo.so

uninstall:
	for link in $(OLD_NAMES:%='$(INSTALLED_OLD)/%'); do \
	  test ! "$$link" -ef '$(INSTALLED_BIN)/afdo' || rm "$$link" || exit; \
	done
	rm -f '$(INSTALLED_BIN)/afdo' '$(INSTALLED_BIN)/afdo-rebuild'
	rm -f '$(INSTALLED_COMPLETION)/afdo'
	rm -f $(MAN_PAGES:%='$(INSTALLED_MAN)/%')
	rm -rf '$(INSTALLED_LIB)' '$(INSTALLED_DATA)' '$(INSTALLED_DOC)'

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=$(DIST)/ -o $(BUILD)/$(DIST).tar.gz HEAD
