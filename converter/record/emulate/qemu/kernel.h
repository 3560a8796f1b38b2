/* Sampling the kernel of a whole emulated machine.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_QEMU_KERNEL_H
#define AFDO_RECORD_EMULATE_QEMU_KERNEL_H

#include "converter/record/emulate/launch.h"
#include "converter/record/emulate/qemu/api.h"
#include "converter/record/emulate/qemu/target.h"

void kernel_init (const struct guest_target *emulated,
                  const struct emulation *emulation);

/* If the newly translated TB is the kernel's, have it sampled.  */
void kernel_instrument (struct qemu_plugin_tb *tb);

/* Send the totals, once the machine has stopped.  */
void kernel_finish (void);

#endif
