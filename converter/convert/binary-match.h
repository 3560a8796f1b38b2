/* The evidence that a recorded binary is a given file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_BINARY_MATCH_H
#define AFDO_CONVERT_BINARY_MATCH_H

#include "converter/binary/binary.h"
#include "converter/input/recorded-binary.h"

/* Weakest first.  */
enum binary_match
{
  MATCHED_NOTHING,
  MATCHED_OTHER_BUILD,
  MATCHED_BY_ASSUMPTION,
  MATCHED_BY_FILE_NAME,
  MATCHED_BY_COPY,
  MATCHED_BY_PATH,
  MATCHED_BY_BUILD_ID,
  MATCHED_BY_PATTERN
};

/* What the account says a binary was matched by, for those that match.  */
extern const char *const binary_match_names[];

/* Whether RECORDED_ID, which perf may have cut short, is the build id ID.
   Either may be null.  */
bool same_build (const char *recorded_id, const char *id);

/* Whether the file at the path of SAMPLES is not the one that they lie in.  */
static inline bool
was_replaced (const struct recorded_binary *samples)
{
  return (samples->mismatch == MISMATCH_FILE_CHANGED
          || samples->mismatch == MISMATCH_SEVERAL_BUILDS);
}

/* Compare SAMPLES with BINARY.  If they have no build id, PRESENT_ID is that
   of the file now at their path, or null.  */
enum binary_match binary_match_of (const struct recorded_binary *samples,
                                   const char *present_id,
                                   const struct binary *binary);

#endif
