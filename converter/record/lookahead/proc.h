/* Reading the files of /proc.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_PROC_H
#define AFDO_RECORD_LOOKAHEAD_PROC_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Return the text of the file that FORMAT names below /proc, or null.  The
   caller frees it.  */
char *proc_read (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Return the number in BASE after KEY, such as "\nUid:", in TEXT; or 0.  */
uint64_t proc_field (const char *text, const char *key, int base);

struct thread_status
{
  char name[16];
  char state; /* 'R' if it runs or waits for a processor.  */
  unsigned n_threads;
  uint64_t start_time;
  uint64_t user_ticks, kernel_ticks;
  int processor; /* Where it runs, or last ran.  */
  bool is_real_time;
};

bool proc_read_thread (pid_t pid, pid_t tid, struct thread_status *status);

#endif
