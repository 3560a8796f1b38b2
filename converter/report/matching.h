/* How much of a profile a build used, from the plugin's JSON summaries.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_MATCHING_H
#define AFDO_REPORT_MATCHING_H

#include "common/util/map.h"
#include "converter/report/decisions.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum match_outcome
{
  MATCH_EXACT,
  MATCH_RECOVERED,
  MATCH_LOST,
  N_MATCHES
};

/* The words for each enum match_outcome, in summaries and in reports.  */
extern const char *const match_names[N_MATCHES];

struct match_weights
{
  uint64_t of[N_MATCHES];
};

uint64_t match_total (const struct match_weights *weights);

/* The percentage of WEIGHTS that was not lost.  */
double match_percentage (const struct match_weights *weights);

/* A function of one name and source, over all the units that have it.  */
struct matched_function
{
  const char *name, *source;
  const char *status; /* From where it lost most.  */
  uint32_t line;
  uint64_t most_lost;
  struct match_weights weights;
};

/* A zeroed object has read no summary.  */
struct matching
{
  /* The build is of a part of the profile, so the other files do not count.
     Set this before reading.  */
  bool is_partial;
  size_t n_units;
  /* All 0 if no function of the build got counts.  An instance that several
     units claim is counted once.  */
  struct match_weights weights;
  uint64_t unclaimed; /* The part of the lost weight that no unit claims.  */
  uint64_t n_unverified; /* Functions whose source was not compared.  */
  struct matched_function **functions; /* Those that lost most come first.  */
  struct decision *decisions;          /* An stb array; see decisions_rank.  */

  /* These are for reading.  */
  bool has_counts;
  uint64_t profile_weight;
  struct best_claim **claims;
  struct map strings, by_key, files_read, profiles, by_instance;
};

/* Read PATHS, an array of summaries and of directories to search for them.  */
struct error *matching_read (struct matching *matching,
                             const char *const *paths);
void matching_deinit (struct matching *matching);

/* Print the totals, and the TOP functions that matched worst.  */
void matching_print (FILE *stream, const struct matching *matching,
                     size_t top);
void matching_print_json (FILE *stream, const struct matching *matching,
                          size_t top);

#endif
