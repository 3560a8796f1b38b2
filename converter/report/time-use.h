/* Where the time of recordings went, and how much of it a rebuild can reach.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_TIME_USE_H
#define AFDO_REPORT_TIME_USE_H

#include "common/util/json.h"
#include "common/util/map.h"
#include "converter/binary/binary.h"
#include "converter/input/recording.h"

enum time_place
{
  TIME_REBUILT,
  TIME_NOT_COMPILED, /* In a rebuilt binary, but not known to be GCC's work. */
  TIME_STUBS,
  TIME_OTHER_BINARY,
  TIME_KERNEL,
  TIME_NO_FILE,
  N_TIME_PLACES
};

/* Each string is null where it is unknown, or where parts were added up.  */
struct time_part
{
  enum time_place place;
  const char *binary; /* Without its directory.  */
  const char *function, *unit;
  double amount;
};

/* A zeroed one has seen no recording.  */
struct time_use
{
  struct time_part **parts; /* An stb array.  */
  double total;
  uint64_t samples;
  bool is_not_time; /* Some samples were taken by a count of other events.  */

  /* Of the latest recording.  */
  bool has_looks;
  struct map strings, by_key, by_address;
};

/* Add what RECORDING has in no binary.  Call this while it still has all its
   binaries, and then time_use_add_binary for each.  */
void time_use_add_recording (struct time_use *time,
                             const struct recording *recording);

/* Add SAMPLES, which lie in BINARY.  That may be null, unless IS_REBUILT.  */
void time_use_add_binary (struct time_use *time, struct binary *binary,
                          const struct recorded_binary *samples,
                          bool is_rebuilt);

/* Add the parts of FROM to TO.  */
void time_use_add (struct time_use *to, const struct time_use *from);
void time_use_deinit (struct time_use *time);

/* Return the amount at ADDRESS of the rebuilt BINARY.  */
double time_use_at (const struct time_use *time, const struct binary *binary,
                    uint64_t address);

/* Return AMOUNT as a percentage of the total.  */
double time_use_percentage (const struct time_use *time, double amount);

/* Return the share, from 0 to 1, of the code that is not rebuilt.  */
double time_use_outside (const struct time_use *time);

/* Return an stb array of the sums by place and binary, the largest first.  */
struct time_part *time_use_by_binary (const struct time_use *time);

/* Return a phrase for where PART is.  The caller frees it.  */
char *time_part_describe (const struct time_part *part);

/* Return a sentence on how much is not rebuilt, which the caller frees.  */
char *time_use_summary (const struct time_use *time);

json_t *time_use_json (const struct time_use *time);

#endif
