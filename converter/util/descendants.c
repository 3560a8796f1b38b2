/* The processes below a given one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/descendants.h"

#include "common/util/base.h"
#include "converter/util/clock.h"

#include <ctype.h>
#include <dirent.h>
#include <signal.h>
#include <unistd.h>

/* The fields of /proc/PID/stat that follow the name, from proc(5).  */
enum
{
  FIELD_STATE = 3,
  FIELD_PPID = 4,
  FIELD_UTIME = 14,
  FIELD_CUTIME = 16,
  FIELD_CSTIME = 17
};

static bool
read_process (const char *pid, struct descendant *process)
{
  AUTO_FREE char *path = concat ("/proc/", pid, "/stat", NULL);
  FILE *file = fopen (path, "re");
  if (!file)
    return false;
  char line[512];
  line[fread (line, 1, sizeof line - 1, file)] = '\0';
  fclose (file);
  /* The name may hold any character.  */
  char *rest = strrchr (line, ')');
  if (!rest)
    return false;
  strsep (&rest, " ");
  *process = (struct descendant){ .pid = (pid_t)strtol (pid, NULL, 10) };
  for (int field = FIELD_STATE; rest && field <= FIELD_CSTIME; field++)
    {
      const char *word = strsep (&rest, " ");
      if (field == FIELD_STATE)
        process->is_runnable = *word == 'R' || *word == 'D';
      else if (field == FIELD_PPID)
        process->parent = (pid_t)strtol (word, NULL, 10);
      else if (field >= FIELD_UTIME)
        process->ticks += strtoull (word, NULL, 10);
      if (field >= FIELD_CUTIME)
        process->child_ticks += strtoull (word, NULL, 10);
    }
  return true;
}

/* Not every kernel has /proc/PID/task/TID/children.  */
static struct descendant *
all_processes (void)
{
  struct descendant *all = NULL, process;
  DIR *directory = opendir ("/proc");
  if (!directory)
    return NULL;
  for (struct dirent *entry; (entry = readdir (directory));)
    if (isdigit ((unsigned char)*entry->d_name)
        && read_process (entry->d_name, &process))
      arrput (all, process);
  closedir (directory);
  return all;
}

struct descendant *
descendants_of (pid_t ancestor)
{
  AUTO_ARRAY struct descendant *all = all_processes ();
  struct descendant *found = NULL;
  for (ptrdiff_t i = -1; i < arrlen (found); i++)
    ARRAY_FOR_EACH (process, all)
      if (process->parent == (i < 0 ? ancestor : found[i].pid)
          && process->pid != ancestor)
        arrput (found, *process);
  return found;
}

/* A live process has a clock that is far finer than ticks.  */
static double
seconds_of (const struct descendant *process)
{
  double tick = 1.0 / (double)sysconf (_SC_CLK_TCK);
  clockid_t clock;
  struct timespec own;
  return (clock_getcpuclockid (process->pid, &clock) == 0
                  && clock_gettime (clock, &own) == 0
              ? timespec_seconds (own) + (double)process->child_ticks * tick
              : (double)process->ticks * tick);
}

double
descendants_seconds (pid_t ancestor)
{
  AUTO_FREE char *name = xasprintf ("%d", ancestor);
  struct descendant top;
  double seconds = read_process (name, &top) ? seconds_of (&top) : 0;
  AUTO_ARRAY struct descendant *found = descendants_of (ancestor);
  ARRAY_FOR_EACH (process, found)
    seconds += seconds_of (process);
  return seconds;
}

unsigned
descendants_signal (pid_t ancestor, int number, pid_t spared)
{
  AUTO_ARRAY struct descendant *found = descendants_of (ancestor);
  unsigned count = 0;
  ARRAY_FOR_EACH (process, found)
    count += process->pid != spared && kill (process->pid, number) == 0;
  return count;
}
