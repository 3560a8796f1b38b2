/* The evidence that a recorded binary is a given file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/binary-match.h"

#include "common/util/base.h"

/* perf keeps this many digits of a longer build id.  */
#define RECORDED_ID_LENGTH 40

const char *const likeness_names[] = {
  [LIKENESS_ONLY_BINARY] = "assumption, as the recording names no binary",
  [LIKENESS_FILE_NAME] = "file name",
  [LIKENESS_COPY] = "the build id of the file now at the recorded path",
  [LIKENESS_PATH] = "path",
  [LIKENESS_BUILD_ID] = "build id",
  [LIKENESS_PATTERN] = "pattern",
};

bool
same_build (const char *recorded_id, const char *id)
{
  return (recorded_id && id
          && strncmp (recorded_id, id, RECORDED_ID_LENGTH) == 0);
}

/* Return whether the file at PATH is named as SAMPLES are.  */
static bool
same_name (const struct recorded_binary *samples, const char *path)
{
  const char *name = lbasename (path), *recorded = lbasename (samples->path);
  if (strcmp (recorded, KERNEL_PATH) == 0)
    return starts_with (name, "vmlinux");
  AUTO_FREE char *unstripped = concat (recorded, ".unstripped", NULL);
  /* A module is "[NAME]" if perf did not find its file, or is compressed.  */
  AUTO_FREE char *module = xasprintf (
      "%.*s.ko", (int)strcspn (recorded + (*recorded == '['), "]."),
      recorded + (*recorded == '['));
  return (strcmp (name, recorded) == 0 || strcmp (name, unstripped) == 0
          || (samples->origin == ORIGIN_MODULE && strcmp (name, module) == 0));
}

static enum likeness
apparent_likeness (const struct recorded_binary *samples,
                   const char *present_id, const struct binary *binary)
{
  const char *id = binary_build_id (binary);
  bool ids_known = samples->build_id && id;
  if (same_build (samples->build_id, id))
    return LIKENESS_BUILD_ID;
  if (!samples->path)
    return samples->build_id ? LIKENESS_NONE : LIKENESS_ONLY_BINARY;

  AUTO_FREE char *real_path = lrealpath (binary_path (binary));
  if (!ids_known && strcmp (samples->path, real_path) == 0)
    return LIKENESS_PATH;
  if (same_build (present_id, id))
    return LIKENESS_COPY;
  if (same_name (samples, binary_path (binary))
      || same_name (samples, real_path))
    return ids_known ? LIKENESS_OTHER_BUILD : LIKENESS_FILE_NAME;
  return LIKENESS_NONE;
}

enum likeness
likeness_of (const struct recorded_binary *samples, const char *present_id,
             const struct binary *binary)
{
  enum likeness likeness = apparent_likeness (samples, present_id, binary);
  /* A file that has only the name may be a copy of the one that was lost.  */
  enum likeness least_refuted
      = (samples->doubt == DOUBT_SEVERAL_BUILDS ? LIKENESS_FILE_NAME
                                                : LIKENESS_COPY);
  return (was_replaced (samples) && likeness >= least_refuted
              ? LIKENESS_OTHER_BUILD
              : likeness);
}
