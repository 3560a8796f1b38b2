/* Finding where an emulated machine has loaded its kernel and modules.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_GUEST_KERNEL_H
#define AFDO_RECORD_EMULATE_GUEST_KERNEL_H

#include "common/util/map.h"
#include "converter/record/emulate/kernel-image.h"
#include "converter/record/emulate/protocol.h"
#include "converter/record/perf-file.h"

struct guest_kernel
{
  struct kernel_image *images; /* An stb array, with one vmlinux.  */
  const struct kernel_image *vmlinux;
  struct map pages; /* Those that ran, by address.  */
  struct guest_page **all_pages;
  struct totals_record totals;
};

/* PATHS is an stb array of vmlinux, modules, and directories that have
   them.  */
struct error *guest_kernel_init (struct guest_kernel *guest,
                                 const char *const *paths);

/* Write to FILE the mappings that PAGE, which is about to run, calls for.  */
void guest_kernel_place (struct guest_kernel *guest,
                         const struct code_page_record *page,
                         struct perf_file *file);

/* Fail unless the kernel that ran under COMMAND was the one given; else say
   what ran.  */
struct error *guest_kernel_finish (const struct guest_kernel *guest,
                                   const char *command);

void guest_kernel_deinit (struct guest_kernel *guest);

#endif
