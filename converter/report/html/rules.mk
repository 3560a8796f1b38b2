# The style sheet and the script of the web page, as C strings.
# SPDX-License-Identifier: GPL-3.0-or-later

HTML = converter/report/html
HTML_ASSETS = $(BUILD)/include/$(HTML)/assets.h

# Define the macro $(1) as the text of the file $(2).
define_text = echo '\#define $(1) \'; \
  sed 's/[\"]/\\&/g; s/.*/"&\\n" \\/' $(2); echo

$(HTML_ASSETS): $(HTML)/page.css $(HTML)/page.js
	@mkdir -p $(@D)
	@{ $(call define_text,PAGE_STYLE,$(HTML)/page.css); \
	  $(call define_text,PAGE_SCRIPT,$(HTML)/page.js); \
	  printf '#define PAGE_SCRIPT_HASH "%s"\n' "$$(sha256sum <$(HTML)/page.js \
	    | cut -c 1-64 | tr a-f A-F | basenc -d --base16 | base64)"; } >$@

$(BUILD)/obj/$(HTML)/page.o $(BUILD)/lint/$(HTML)/page.c.tidy: $(HTML_ASSETS)
