/* Parsing one line of what "perf script" prints.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_SCRIPT_SAMPLE_LINE_H
#define AFDO_INPUT_SCRIPT_SAMPLE_LINE_H

#include "converter/input/collector.h"

/* The fields of a sample that a line may hold.  All of them are optional:

     COMM PID/TID [CPU] TIME: PERIOD EVENT: ADDRESS SYMBOL (DSO) BRANCH...

   As in the input of llvm-profgen, any address may be BUILD_ID:ADDRESS.  */
struct script_line
{
  struct collector *collector; /* Places the addresses with build ids.  */
  char indent; /* A tab if the line is indented by one, else a space or 0.  */
  bool has_heading; /* Some field stands before the address.  */
  bool has_address;
  uint64_t address;
  uint32_t pid;    /* Or a thread's id; ANY_PID if absent.  */
  uint64_t period; /* 0 if absent.  */
  /* One number alone before an event's name may be either of those.  */
  bool pid_may_be_period;
  const char *event, *dso; /* In the line's text, or null.  */
  struct branch *branches; /* An stb array, which is reused.  */
};

enum line_status
{
  LINE_SAMPLE,
  LINE_UNKNOWN,
  LINE_BAD_BRANCH
};

/* Fill *LINE from TEXT, which is cut up.  */
enum line_status script_line_parse (struct script_line *line, char *text);

/* If TEXT shows a record other than a sample, return where its name begins
   after "PERF_RECORD_".  Otherwise return null.  */
const char *script_record_name (const char *text);

/* Pass the RECORD whose name starts there to COLLECTOR, if it bears on the
   mappings.  Return false if it should, but is malformed.  */
bool script_record_apply (const char *record, struct collector *collector);

#endif
