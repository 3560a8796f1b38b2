/* The evidence that a recorded binary is a given file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/binary-match.h"

#include "common/util/base.h"

/* perf keeps this many digits of a longer build id.  */
#define RECORDED_ID_LENGTH 40

const char *const binary_match_names[] = {
  [MATCHED_BY_ASSUMPTION] = "assumption, as the recording names no binary",
  [MATCHED_BY_FILE_NAME] = "file name",
  [MATCHED_BY_COPY] = "the build id of the file now at the recorded path",
  [MATCHED_BY_PATH] = "path",
  [MATCHED_BY_BUILD_ID] = "build id",
  [MATCHED_BY_PATTERN] = "pattern",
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

static enum binary_match
apparent_match (const struct recorded_binary *samples, const char *present_id,
                const struct binary *binary)
{
  const char *id = binary_build_id (binary);
  bool ids_known = samples->build_id && id;
  if (same_build (samples->build_id, id))
    return MATCHED_BY_BUILD_ID;
  if (!samples->path)
    return samples->build_id ? MATCHED_NOTHING : MATCHED_BY_ASSUMPTION;

  AUTO_FREE char *real_path = lrealpath (binary_path (binary));
  if (!ids_known && strcmp (samples->path, real_path) == 0)
    return MATCHED_BY_PATH;
  if (same_build (present_id, id))
    return MATCHED_BY_COPY;
  if (same_name (samples, binary_path (binary))
      || same_name (samples, real_path))
    return ids_known ? MATCHED_OTHER_BUILD : MATCHED_BY_FILE_NAME;
  return MATCHED_NOTHING;
}

enum binary_match
binary_match_of (const struct recorded_binary *samples, const char *present_id,
                 const struct binary *binary)
{
  enum binary_match match = apparent_match (samples, present_id, binary);
  /* A file that has only the name may be a copy of the one that was lost.  */
  enum binary_match least_refuted
      = (samples->mismatch == MISMATCH_SEVERAL_BUILDS ? MATCHED_BY_FILE_NAME
                                                      : MATCHED_BY_COPY);
  return (was_replaced (samples) && match >= least_refuted
              ? MATCHED_OTHER_BUILD
              : match);
}
