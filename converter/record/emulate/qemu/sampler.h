/* Follow each thread from block to block, and sample its taken branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_QEMU_SAMPLER_H
#define AFDO_RECORD_EMULATE_QEMU_SAMPLER_H

#include "converter/record/emulate/launch.h"
#include "converter/record/emulate/qemu/api.h"
#include "converter/record/emulate/qemu/target.h"

void sampler_init (const struct guest_target *emulated,
                   const struct emulation *emulation);

/* Have the sampler told whenever the newly translated TB runs.  */
void sampler_instrument (struct qemu_plugin_tb *tb);

/* Return the next seed in this process's sequence.  */
uint64_t sampler_new_seed (void);

#endif
