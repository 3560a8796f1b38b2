/* Reading the files of /proc.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/proc.h"

#include "common/util/base.h"

#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <unistd.h>

#define READ_SIZE 4096

/* The fields of "stat", from proc(5).  */
enum
{
  FIELD_STATE = 3,
  FIELD_USER_TICKS = 14,
  FIELD_KERNEL_TICKS = 15,
  FIELD_THREADS = 20,
  FIELD_START_TIME = 22,
  FIELD_PROCESSOR = 39,
  FIELD_POLICY = 41
};

char *
proc_read (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *name = xvasprintf (format, arguments);
  va_end (arguments);
  AUTO_FREE char *path = concat ("/proc/", name, NULL);
  int file = open (path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return NULL;
  char *text = NULL;
  size_t size = 0;
  for (ssize_t got = 1; got > 0; size += got > 0 ? got : 0)
    {
      text = xrealloc (text, size + READ_SIZE + 1);
      got = read (file, text + size, READ_SIZE);
    }
  close (file);
  text[size] = '\0';
  return text;
}

uint64_t
proc_field (const char *text, const char *key, int base)
{
  const char *found = text ? strstr (text, key) : NULL;
  return found ? strtoull (found + strlen (key), NULL, base) : 0;
}

static bool
is_real_time (long policy)
{
  return policy == SCHED_FIFO || policy == SCHED_RR
         || policy == SCHED_DEADLINE;
}

bool
proc_read_thread (pid_t pid, pid_t tid, struct thread_status *status)
{
  AUTO_FREE char *text = proc_read ("%d/task/%d/stat", pid, tid);
  /* The name may hold any character.  */
  char *rest = text ? strrchr (text, ')') : NULL;
  if (!rest)
    return false;
  *rest++ = '\0';
  *status = (struct thread_status){ 0 };
  snprintf (status->name, sizeof status->name, "%s", strchr (text, '(') + 1);
  strsep (&rest, " ");
  for (int field = FIELD_STATE; rest && field <= FIELD_POLICY; field++)
    {
      const char *word = strsep (&rest, " ");
      if (field == FIELD_STATE)
        status->state = *word;
      else if (field == FIELD_USER_TICKS)
        status->user_ticks = strtoull (word, NULL, 10);
      else if (field == FIELD_KERNEL_TICKS)
        status->kernel_ticks = strtoull (word, NULL, 10);
      else if (field == FIELD_THREADS)
        status->n_threads = strtoul (word, NULL, 10);
      else if (field == FIELD_START_TIME)
        status->start_time = strtoull (word, NULL, 10);
      else if (field == FIELD_PROCESSOR)
        status->processor = (int)strtol (word, NULL, 10);
      else if (field == FIELD_POLICY)
        status->is_real_time = is_real_time (strtol (word, NULL, 10));
    }
  return true;
}
