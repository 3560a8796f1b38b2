/* Where the emulated processes send their records.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_INBOX_H
#define AFDO_RECORD_EMULATE_INBOX_H

#include "converter/record/emulate/guest-kernel.h"
#include "converter/record/perf-file.h"
#include "converter/util/child.h"
#include "converter/util/scratch.h"

struct inbox
{
  struct scratch directory;
  int socket;
  bool used;
  struct guest_kernel *guest; /* Null unless a whole machine is emulated.  */
};

struct error *inbox_init (struct inbox *inbox);
void inbox_deinit (struct inbox *inbox);

/* Move the records to FILE, until CHILD ends or FILE fails.  */
void inbox_collect (struct inbox *inbox, struct child *child,
                    struct perf_file *file);

#endif
