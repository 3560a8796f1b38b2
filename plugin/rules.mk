# The GCC plugin, built for the compiler TARGET_GCC.
# SPDX-License-Identifier: GPL-3.0-or-later

OBJCOPY ?= objcopy

PLUGIN_SOURCES = $(sort $(wildcard plugin/*.cc))
PLUGIN_INCLUDE := $(shell $(TARGET_GCC) -print-file-name=plugin 2>/dev/null)/include
PLUGIN_CPPFLAGS = $(ALL_CPPFLAGS) -isystem $(PLUGIN_INCLUDE)
PLUGIN_CXXFLAGS = -std=gnu++14 $(WARNINGS) -fPIC -fno-rtti -fno-exceptions \
                  -fvisibility=hidden $(CXXFLAGS) -fno-lto
PLUGIN_STAMP = $(BUILD)/obj/plugin/compiler
# Every file starts with GCC's headers, which take seconds to parse.
PLUGIN_PCH = $(BUILD)/include/plugin/gcc-compat.h.gch

.PHONY: plugin
all plugin: $(BUILD)/plugin/afdo.so

$(PLUGIN_STAMP): FORCE
	@test -f $(PLUGIN_INCLUDE)/gcc-plugin.h || { echo >&2 \
	  "$(TARGET_GCC) has no plugin headers; install them (Debian:" \
	  "gcc-N-plugin-dev), or run 'make deps'"; exit 1; }
	$(call update_with,echo $(PLUGIN_INCLUDE); $(TARGET_GCC) --version)

$(PLUGIN_PCH): plugin/gcc-compat.h $(PLUGIN_STAMP) \
               | $(BUILD)/obj/dependencies.ok
	@mkdir -p $(@D)
	$(CXX) $(PLUGIN_CPPFLAGS) $(PLUGIN_CXXFLAGS) -x c++-header $< -o $@

# With weak references the plugin loads into any GCC, far enough to say that
# it was built for another.
$(BUILD)/obj/plugin/%.o: plugin/%.cc $(PLUGIN_PCH)
	$(CXX) -iquote $(BUILD)/include $(PLUGIN_CPPFLAGS) $(PLUGIN_CXXFLAGS) \
	  -MMD -MP -c $< -o $@
	$(OBJCOPY) --weaken $@

# GCC has no public way to see what its diagnostic pragmas said.
$(BUILD)/obj/plugin/warnings.o: private PLUGIN_CXXFLAGS += -fno-access-control

# GCC cannot load a sanitizer's run-time library by itself, so a build with one
# borrows its plugin from here, unless this is empty.
PLAIN_BUILD ?= $(BUILD)/plain

ifeq ($(and $(filter -fsanitize%,$(CFLAGS)),$(PLAIN_BUILD)),)
$(BUILD)/plugin/afdo.so: $(call objects,$(PLUGIN_SOURCES) $(COMMON_SOURCES))
	@mkdir -p $(@D)
	$(CXX) -shared $(CXXFLAGS) $(LDFLAGS) -Wl,--exclude-libs,ALL \
	  -Wl,--no-as-needed $^ $(COMMON_LIBS) -o $@
else
$(BUILD)/plugin/afdo.so: FORCE
	$(MAKE) plugin BUILD=$(PLAIN_BUILD) \
	  CFLAGS='$(filter-out -fsanitize%,$(CFLAGS))' \
	  LDFLAGS='$(filter-out -fsanitize%,$(LDFLAGS))'
	install -C -D $(PLAIN_BUILD)/plugin/afdo.so $@
endif
