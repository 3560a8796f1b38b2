# Build gcc-afdo.  Everything is written under $(BUILD).
# SPDX-License-Identifier: GPL-3.0-or-later

.PHONY: all clean deps FORCE other-goals
.DELETE_ON_ERROR:
MAKEFLAGS += --no-builtin-rules --no-print-directory

# In a recipe, what makes a sub-make use every core unless -j says otherwise.
IN_PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# "make deps GOAL..." installs first, and then starts afresh: even reading the
# rules below needs the compiler.
ifneq ($(filter deps,$(MAKECMDGOALS)),)

OTHER_GOALS = $(filter-out deps,$(MAKECMDGOALS))
# What "make deps" alone provides for.
USUAL_GOALS = check fuzz install lint

deps:
	@build-aux/dependencies.sh install $(or $(OTHER_GOALS),$(USUAL_GOALS))

other-goals: deps
	@$(MAKE) $(IN_PARALLEL) $(OTHER_GOALS)

$(OTHER_GOALS): other-goals FORCE
	@:

else

BUILD ?= build
TARGET_GCC ?= gcc
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
# The tests set this to -Werror.
WERROR =

WARNINGS = -Wall -Wextra $(WERROR)
ALL_CPPFLAGS = -D_GNU_SOURCE -I. -I$(BUILD)/include $(CPPFLAGS)
# common/ is also linked into the plugin, where its names must stay private.
ALL_CFLAGS = -std=gnu11 $(WARNINGS) -fPIC -fvisibility=hidden $(CFLAGS)
COMMON_LIBS = -liberty -lzstd -ljansson -lm
CONVERTER_LIBS = -ldw -lelf -lZydis -lcapstone -lz -pthread $(COMMON_LIBS)

SOURCE_DIRECTORIES = $(wildcard .ci build-aux common converter demo docs \
                                gcc-patches plugin testsuite)
# The files that match the pattern $(2), at any depth below the folders $(1).
find_files = $(sort $(if $(wildcard $(1)),$(shell find $(1) -name '$(2)')))

COMMON_SOURCES := $(call find_files,common,*.c)
# A rules.mk builds each of these: they are programs and libraries of their
# own, or depend on the processor.
SEPARATE_SOURCES = %/main.c converter/build/compiler/% \
                   converter/record/emulate/qemu/% converter/record/lookahead/%
CONVERTER_SOURCES := $(filter-out $(SEPARATE_SOURCES), \
                       $(call find_files,converter,*.c))
OLD_NAMES = create_gcov dump_gcov profile_merger profile_diff sample_merger
COMMANDS = $(sort $(OLD_NAMES) $(filter-out main, \
             $(basename $(notdir $(wildcard converter/cmd/*.c)))))

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))

# Give the target what the command $(1) prints, unless it has that already.
update_with = @mkdir -p $(@D); { $(1); } | cmp -s - $@ || { $(1); } >$@

# Build a library that is loaded into other people's programs, where a
# sanitizer's run-time library cannot follow.
define link_guest_library
@mkdir -p $(@D)
$(CC) $(ALL_CPPFLAGS) $(filter-out -fsanitize%,$(ALL_CFLAGS) $(LDFLAGS)) \
  -shared $(filter %.c,$^) -Wl,--exclude-libs,ALL -liberty -pthread -o $@
endef

# The other names of afdo.
LINKS = $(addprefix $(BUILD)/bin/,afdo-rebuild $(OLD_NAMES))

all: $(BUILD)/bin/afdo $(LINKS)

$(BUILD)/obj/dependencies.ok: build-aux/dependencies.txt
	@build-aux/dependencies.sh check $(CC) $(CPPFLAGS)
	@build-aux/libiberty-headers.sh $(BUILD)/include/libiberty \
	  $(PLUGIN_INCLUDE) $(CC) $(CPPFLAGS)
	@mkdir -p $(@D) && touch $@

$(BUILD)/obj/%.o: %.c | $(BUILD)/obj/dependencies.ok
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/include/commands.def: FORCE
	$(call update_with,printf 'COMMAND (%s)\n' $(COMMANDS))

$(BUILD)/obj/converter/cmd/main.o: $(BUILD)/include/commands.def

$(BUILD)/obj/libcommon.a: $(call objects,$(COMMON_SOURCES))
$(BUILD)/obj/libconverter.a: $(call objects,$(CONVERTER_SOURCES))
$(BUILD)/obj/lib%.a:
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/bin/afdo: $(BUILD)/obj/converter/cmd/main.o \
                   $(BUILD)/obj/libconverter.a $(BUILD)/obj/libcommon.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CONVERTER_LIBS) -o $@

$(LINKS): | $(BUILD)/bin/afdo
	ln -sf afdo $@

clean:
# The environment may have a BUILD for another purpose.
ifeq ($(origin BUILD),environment)
	@test ! -e $(BUILD) || test -e $(BUILD)/obj/dependencies.ok || { \
	  echo '$(BUILD): gcc-afdo was not built here; unset BUILD' >&2; false; }
endif
	rm -rf $(BUILD)

include $(call find_files,$(SOURCE_DIRECTORIES),rules.mk) \
        $(wildcard build-aux/*.mk)
-include $(if $(wildcard $(BUILD)/obj),$(call find_files,$(BUILD)/obj,*.d))

endif
