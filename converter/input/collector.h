/* Tallying the samples of one file, whatever its format.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_COLLECTOR_H
#define AFDO_INPUT_COLLECTOR_H

#include "converter/input/address-space.h"
#include "converter/input/file-version.h"
#include "converter/input/recording.h"
#include "converter/input/value-record.h"

/* A branch record as perf stores it, so that those are used in place.  */
struct __attribute__ ((packed, may_alias)) branch
{
  uint64_t from, to, flags;
};

#define BRANCH_ABORTED (UINT64_C (1) << 3)
#define BRANCH_SPECULATION (UINT64_C (3) << 24)
#define BRANCH_WRONG_PATH (UINT64_C (1) << 24)
#define BRANCH_NOT_TAKEN (UINT64_C (1) << 33)

/* Likewise an entry of a call stack.  */
struct __attribute__ ((packed, may_alias)) stack_entry
{
  uint64_t address;
};

struct sample
{
  uint32_t pid;
  uint64_t address; /* 0 if unknown.  */
  uint64_t count;   /* How many equal samples this stands for; not 0.  */
  uint64_t events;  /* The sum of their periods; 0 if unknown.  */
  const struct branch *branches; /* Newest first.  */
  size_t n_branches;
  /* The sampled address, then return addresses, among perf's markers.  */
  const struct stack_entry *frames;
  size_t n_frames;
  const struct value_record *values;
  size_t n_values;
};

/* A process has mapped code.  */
struct mmap_event
{
  uint32_t pid;
  uint64_t start, size, offset;
  const char *path, *build_id; /* Either may be null.  */
  struct file_version version;
  uint64_t time; /* 0 if unknown.  */
};

/* What is known of a mapped file that came with no build id.  */
struct file_history
{
  struct file_version version;
  enum file_change change;
  bool is_deleted;
};

/* The samples of one binary, while they are being counted.  */
struct mapped_file
{
  struct recorded_binary binary;
  struct file_history history;
  struct tally addresses, ranges, branches, values, times;
  struct tally retpolines[RETPOLINE_EXITS];
  uint64_t last_stack; /* 1 + the rank of the last sample in WITH_BRANCHES.  */
  uint64_t last_stored;  /* Likewise for the last one offered to STACKS.  */
  uint64_t stack_ranges; /* All the ranges of those samples, here or not.  */
  uint64_t window; /* Where its addresses start, if its build id places it.  */
};

/* A reader passes on mappings and samples in the order that they happened.  */
struct collector
{
  const char *name; /* Of the file, for messages.  */
  const struct recording_options *options;
  struct recording *recording;
  struct address_spaces spaces;
  struct mapped_file **files; /* An stb array.  */
  struct map files_by_key;
  struct map windows; /* The files that have one, by build id.  */
  uint64_t n_windows;
  struct map latest_files;    /* The last one mapped, by device and path.  */
  struct map ambiguous_paths; /* Those that were given several build ids.  */
  struct map build_ids, strings; /* BUILD_IDS maps paths to STRINGS.  */

  /* The reader sets these at any time.  */
  enum period_unit unit;
  bool precise;
  bool is_trace;
  struct recording_span span;
  bool marks_not_taken; /* As perf does, in the records that it makes up.  */
  bool names_events;    /* So the choice of an event was obeyed.  */
  bool pids_are_unsure; /* Keep the mappings of ANY_PID too.  */

  /* What the recording held before this file.  */
  struct amount earlier_total, earlier_skipped[N_DROP_REASONS];
  struct process *process, *kernel; /* PROCESS is that of the last sample.  */
  /* Samples with a range and without, and those of each that lay nowhere.  */
  uint64_t stacks, unmapped_stacks, plain, unmapped_plain;
  uint64_t single_branches; /* Plain samples that say where they went.  */
  uint64_t kernel_branches;
  bool looked_ahead; /* A sample had value records.  */
};

void collector_init (struct collector *collector, struct recording *recording,
                     const char *name,
                     const struct recording_options *options);
void collector_deinit (struct collector *collector);

/* Return the file of that PATH and BUILD_ID, adding it if need be.  */
struct mapped_file *collector_file (struct collector *collector,
                                    const char *path, const char *build_id,
                                    enum address_origin origin);

void collector_map (struct collector *collector,
                    const struct mmap_event *event);

/* Let the addresses of PID be those that the binary of PATH and BUILD_ID was
   linked at.  */
void collector_map_link_addresses (struct collector *collector, uint32_t pid,
                                   const char *path, const char *build_id);

/* Set *ADDRESS, which is as linked in the binary of BUILD_ID, to one that
   stands for it in every process.  Return false if there are too many such
   binaries.  */
bool collector_place_by_build_id (struct collector *collector,
                                  const char *build_id, uint64_t *address);

/* Return PID if it is a process that has ADDRESS, else ANY_PID.  It may be the
   id of a thread, or of a process whose start was not recorded.  */
uint32_t collector_likely_pid (const struct collector *collector, uint32_t pid,
                               uint64_t address);

/* Return an error if there are more mappings than the limit.  */
struct error *collector_check_limits (const struct collector *collector);

/* Give BUILD_ID to the mappings of PATH that came without one.  */
void collector_set_build_id (struct collector *collector, const char *path,
                             const char *build_id);

/* Give FILE, which came without a build id, one, or say why not.  */
void collector_identify_file (struct collector *collector,
                              struct mapped_file *file);

void collector_add_sample (struct collector *collector,
                           const struct sample *sample);

/* Count all the samples so far as those of another event.  */
void collector_change_event (struct collector *collector);

/* Count SAMPLES that the reader cannot pass on, for REASON.  */
void collector_skip (struct collector *collector, enum drop_reason reason,
                     uint64_t samples);

/* Add a warning about the file to the recording.  */
void collector_warn (struct collector *collector, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* Move what has been collected into the recording.  */
void collector_finish (struct collector *collector);

#endif
