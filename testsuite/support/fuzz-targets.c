/* Feeding arbitrary bytes to the parsers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/fuzz-targets.h"

#include "common/format/profile-file.h"
#include "common/util/error.h"
#include "converter/input/formats.h"
#include "converter/input/tally.h"

#include <sys/mman.h>
#include <unistd.h>

static void
require (bool condition, const char *what)
{
  if (condition)
    return;
  fprintf (stderr, "expected that %s\n", what);
  abort ();
}

/* Return the path of a file in memory that now holds SIZE bytes of DATA.  */
static const char *
as_file (const void *data, size_t size)
{
  static int descriptor;
  static char *path;
  if (!path)
    {
      descriptor = memfd_create ("input", 0);
      path = xasprintf ("/proc/self/fd/%d", descriptor);
    }
  require (ftruncate (descriptor, 0) == 0
               && pwrite (descriptor, data, size, 0) == (ssize_t)size,
           "the input can be stored");
  return path;
}

/* Return whether there is no ERR.  */
static bool
succeeded (struct error *err, const char *path)
{
  if (!err)
    return true;
  require (starts_with (err->message, path), "an error names its file");
  error_free (err);
  return false;
}

bool
fuzz_recording (const void *data, size_t size)
{
  const char *path = as_file (data, size);
  const struct recording_options options = { .keep_call_stacks = true };
  SCOPED (recording) recording = { 0 };
  if (!succeeded (recording_read (&recording, path, &options), path))
    return false;

  struct amount sum = { 0 };
  for (int reason = 0; reason < N_DROP_REASONS; reason++)
    {
      sum.samples += recording.skipped[reason].samples;
      sum.ranges += recording.skipped[reason].ranges;
    }
  ARRAY_FOR_EACH (binary, recording.binaries)
    {
      sum.samples += binary->plain.samples + binary->own_stacks;
      sum.ranges += tally_total (binary->ranges);
    }
  require (sum.samples == recording.total.samples
               && sum.ranges == recording.total.ranges,
           "every sample and range is accounted for");
  return true;
}

/* Write PROFILE for GCC_MAJOR, or as text if that is 0, and read it back.  */
static void
check_rewriting (const struct profile *profile, unsigned gcc_major)
{
  AUTO_FREE char *bytes = NULL;
  size_t size;
  FILE *stream = open_memstream (&bytes, &size);
  if (gcc_major)
    profile_write_gcov (profile, gcc_major, stream);
  else
    profile_write_text (profile, stream);
  fclose (stream);
  SCOPED (profile) again = { 0 };
  struct error *err = profile_read (as_file (bytes, size), &again);
  if (err)
    fprintf (stderr, "%s\n", err->message);
  require (!err, "what we write can be read");
}

bool
fuzz_profile (const void *data, size_t size)
{
  const char *path = as_file (data, size);
  SCOPED (profile) profile = { 0 };
  if (!succeeded (profile_read (path, &profile), path))
    return false;
  static const unsigned forms[] = { 0, 12, 15, 16 };
  check_rewriting (&profile, forms[size % ARRAY_SIZE (forms)]);
  return true;
}
