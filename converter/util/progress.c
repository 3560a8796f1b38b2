/* A line on the terminal that shows how far a long run has come.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/progress.h"

#include "common/util/base.h"

#include <time.h>
#include <unistd.h>

#define FIRST_DELAY_MS 500
#define INTERVAL_MS 200
#define ERASE_LINE "\r\033[K"

/* A line that wraps could not be erased.  */
#define NAME_FORMAT "%.40s"

static int64_t next_update_ms;
static bool is_shown;

static bool
is_update_due (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC_COARSE, &now);
  int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
  if (!next_update_ms)
    next_update_ms = now_ms + FIRST_DELAY_MS;
  if (now_ms < next_update_ms)
    return false;
  next_update_ms = now_ms + INTERVAL_MS;
  is_shown = isatty (STDERR_FILENO);
  return is_shown;
}

void
progress_reading (const char *name, uint64_t done, uint64_t size)
{
  if (!is_update_due ())
    return;
  AUTO_FREE char *shown = printable (lbasename (name));
  fprintf (stderr, ERASE_LINE "reading " NAME_FORMAT ": %" PRIu64 " MB", shown,
           done / 1000000);
  if (size)
    fprintf (stderr, " (%.0f%%)", 100.0 * (double)done / (double)size);
}

void
progress_converting (const char *name)
{
  if (!is_update_due () && !is_shown)
    return;
  AUTO_FREE char *shown = printable (lbasename (name));
  fprintf (stderr, ERASE_LINE "converting " NAME_FORMAT, shown);
}

void
progress_show (const char *text)
{
  if (is_update_due ())
    fprintf (stderr, ERASE_LINE "%s", text);
}

void
progress_clear (void)
{
  if (is_shown)
    fputs (ERASE_LINE, stderr);
  is_shown = false;
}
