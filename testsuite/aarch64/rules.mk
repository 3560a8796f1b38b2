# make check-aarch64: look ahead in an emulated machine.  See docs/testing.md.
# SPDX-License-Identifier: GPL-3.0-or-later

AARCH64 = $(BUILD)/aarch64
AARCH64_CC = aarch64-linux-gnu-gcc
# One with SVE, atomics, pointer authentication and BTI, and one with none.
AARCH64_CPUS = max cortex-a57
AARCH64_FIXTURES = instructions-aarch64 scenes transfers unaware
AARCH64_TOOLS = $(addprefix $(AARCH64)/testsuite/,tools/check-lookahead \
                  afdo.converter/record/lookahead/parts)
AARCH64_SUMMARIES = $(AARCH64_CPUS:%=$(AARCH64)/%.sum)

.PHONY: check-aarch64
.PRECIOUS: $(AARCH64)/%.sum

check-aarch64:
	@$(MAKE) $(IN_PARALLEL) $(AARCH64_SUMMARIES)
	@awk -f testsuite/summarize.awk $(AARCH64_SUMMARIES)

$(AARCH64)/system/kernel: testsuite/aarch64/fetch-system.sh
	$< $(@D)

# Stepping through the dynamic linker would take most of the time.
$(AARCH64)/fixtures/instructions-aarch64: LINKING = -static
$(AARCH64)/fixtures/transfers: LINKING = -Wl,-z,now
$(AARCH64)/fixtures/%: testsuite/fixtures/record/%.c
	@mkdir -p $(@D)
	$(AARCH64_CC) -O1 -g -mbranch-protection=standard -pthread $(LINKING) \
	  $< -o $@

$(AARCH64)/initramfs: $(AARCH64)/system/kernel \
    $(AARCH64_FIXTURES:%=$(AARCH64)/fixtures/%) FORCE
	@$(MAKE) BUILD=$(@D) \
	  CC='$(AARCH64_CC) --sysroot=$(abspath $(@D))/system/sysroot' \
	  $(@D)/bin/afdo $(AARCH64_TOOLS)
	@rm -rf $(@D)/root && cp -al $(@D)/system/guest $(@D)/root
	@cp -r $(@D)/bin $(@D)/lib $(@D)/root
	@cp $(@D)/fixtures/* $(AARCH64_TOOLS) $(@D)/root/bin
	@cp testsuite/aarch64/init.sh $(@D)/root/init
	@cd $(@D)/root && find . | cpio --quiet -o -H newc -R 0:0 >../initramfs

$(AARCH64)/max.sum: CPU_OPTIONS = ,pauth-impdef=on
# Its time goes by instructions, so that our load does not matter.
$(AARCH64)/%.sum: $(AARCH64)/initramfs
	@timeout --foreground 3600 qemu-system-aarch64 -machine virt -m 1G \
	  -cpu $*$(CPU_OPTIONS) -icount shift=1,sleep=off \
	  -nodefaults -display none -no-reboot \
	  -serial file:$@ -kernel $(AARCH64)/system/kernel -initrd $< \
	  -append 'quiet panic=-1 cryptomgr.notests CPU=$* CASE="$(CASE)"'
	@echo 'Ran on $*'
