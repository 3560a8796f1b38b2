/* Samples as other processors might have placed them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROCESSORS_H
#define AFDO_PROCESSORS_H

#include "converter/estimate/function-table.h"

enum processor
{
  PROCESSOR_RECORDED,
  /* The time of a fused jump shows past it, and so does half the wait after a
     misprediction, as on Intel's.  Each class of instruction has another
     cost.  */
  PROCESSOR_FUSING,
  /* Some samples land an instruction later, and each has another cost.  */
  PROCESSOR_SKIDDING,
  PROCESSOR_STALLING, /* Its stalls are three times as long.  */
  N_PROCESSORS
};

extern const char *const processor_names[N_PROCESSORS];

/* Change the plain samples of TABLE's functions, which have their true counts,
   into those of PROCESSOR.  The result is always the same.  */
void imitate_processor (struct function_table *table,
                        enum processor processor);

#endif
