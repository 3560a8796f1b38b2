/* The samples of one binary in a recording.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/bench/cost-fit/samples.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/input/formats.h"

struct error *
read_samples (const char *program, const char *path,
              struct recording *recording,
              const struct recorded_binary **samples)
{
  struct error *err
      = recording_read (recording, path, &(struct recording_options){ 0 });
  if (err)
    return err;
  ARRAY_FOR_EACH (binary, recording->binaries)
    if (!binary->path
        || strcmp (lbasename (binary->path), lbasename (program)) == 0)
      {
        *samples = binary;
        return NULL;
      }
  return error_new ("%s: no sample is in %s; record it again", path, program);
}
