/* What a profile holds, for people and as JSON.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_SHOW_H
#define AFDO_REPORT_SHOW_H

#include "converter/report/ranking.h"

#include <stdio.h>

/* Print the summary and the TOP hottest functions.  */
void show_overview (FILE *stream, const struct ranking *ranking, size_t top);
void show_overview_json (FILE *stream, const struct ranking *ranking,
                         size_t top);

/* Return an array of the functions of PROFILE that are called WANTED or have
   such a function inlined in them.  */
const struct instance **show_select (const struct profile *profile,
                                     const char *wanted);

/* Print the inline tree of each of FUNCTIONS, an array from PROFILE.  */
void show_trees (FILE *stream, const struct profile *profile,
                 const struct instance *const *functions);
void show_trees_json (FILE *stream, const struct profile *profile,
                      const struct instance *const *functions);

/* Print STAMPS, an array of the results of profile_stamp.  */
void show_stamps (FILE *stream, char *const *stamps);
void show_stamps_json (FILE *stream, char *const *stamps);

/* Return a phrase for the evidence of PROFILE, which the caller frees.  */
char *describe_evidence (const struct profile *profile);

#endif
