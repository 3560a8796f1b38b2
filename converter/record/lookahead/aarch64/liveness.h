/* Whether AArch64 code needs the register that the trampoline changes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_AARCH64_LIVENESS_H
#define AFDO_RECORD_LOOKAHEAD_AARCH64_LIVENESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Whether the code of the stopped thread TID from ADDRESS on is sure not to
   use the value of TRAMPOLINE_REGISTER.  */
bool scratch_is_dead (pid_t tid, uint64_t address);

#endif
