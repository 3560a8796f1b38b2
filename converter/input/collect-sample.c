/* Tallying one sample.  A conversion spends most of its time here.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/collector.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <linux/perf_event.h>

#define PICOSECONDS_PER_NANOSECOND 1000

/* An address, as the place in a file that it was mapped from.  */
struct file_place
{
  struct mapped_file *file; /* Null if there is none.  */
  uint64_t offset;
};

/* The state of the walk through one sample.  */
struct sample_walk
{
  struct collector *collector;
  struct tally_increment increment;
  uint64_t n_ranges;
  struct mapping recent; /* Most addresses lie beside the previous one.  */
};

static void
log_mapping (FILE *log, uint32_t pid, const struct mapping *mapping)
{
  const char *path = mapping->file->binary.path;
  AUTO_FREE char *shown = printable (path ? path : "(no name)");
  fprintf (log,
           "mapping: pid %" PRId32 " 0x%" PRIx64 "-0x%" PRIx64
           " offset 0x%" PRIx64 " %s\n",
           (int32_t)pid, mapping->start, mapping->start + mapping->size,
           mapping->offset, shown);
}

/* Return the mapping that covers ADDRESS in the current process, or null.  */
static const struct mapping *
find_mapping (const struct collector *collector, uint64_t address)
{
  /* Hardware writes zero for what it has not recorded.  */
  if (address == 0)
    return NULL;
  const struct process *process = collector->process;
  struct mapping *mapping = process_mapping_at (process, address);
  if (!mapping && address >= FIRST_SHARED_ADDRESS)
    {
      process = collector->kernel;
      mapping = process_mapping_at (process, address);
    }
  if (mapping && !mapping->used && collector->options->mapping_log)
    {
      log_mapping (collector->options->mapping_log, process->pid, mapping);
      mapping->used = true;
    }
  return mapping;
}

static inline struct file_place
locate (struct sample_walk *walk, uint64_t address)
{
  if (!mapping_covers (&walk->recent, address) || address == 0)
    {
      const struct mapping *mapping = find_mapping (walk->collector, address);
      if (!mapping)
        return (struct file_place){ NULL, 0 };
      walk->recent = *mapping;
    }
  return (struct file_place){ walk->recent.file, address - walk->recent.start
                                                     + walk->recent.offset };
}

static void
add_to_total (struct sample_total *total,
              const struct tally_increment *increment)
{
  total->samples += increment->count;
  total->events = saturating_add (total->events, increment->events);
}

/* Count the sample among those that fell in FILE, once.  */
static inline void
enter_file (const struct sample_walk *walk, struct mapped_file *file)
{
  if (file->last_stack == walk->increment.rank + 1)
    return;
  file->last_stack = walk->increment.rank + 1;
  add_to_total (&file->binary.with_branches, &walk->increment);
  file->stack_ranges += walk->n_ranges * walk->increment.count;
}

static inline void
count_branch (const struct sample_walk *walk, struct file_place from,
              struct file_place to)
{
  if (from.file)
    {
      enter_file (walk, from.file);
      tally_add (&from.file->branches, from.offset,
                 from.file == to.file ? to.offset : OFFSET_OUTSIDE,
                 &walk->increment);
    }
  if (to.file && to.file != from.file)
    {
      enter_file (walk, to.file);
      tally_add (&to.file->branches, OFFSET_OUTSIDE, to.offset,
                 &walk->increment);
    }
}

/* Count the code that ran from FIRST to LAST.  Return its file, or null.  */
static inline struct mapped_file *
count_range (const struct sample_walk *walk, struct file_place first,
             struct file_place last)
{
  struct recording *recording = walk->collector->recording;
  recording->total.ranges += walk->increment.count;
  if (!first.file || first.file != last.file)
    {
      enum drop_reason reason
          = first.file || last.file ? DROP_BAD_RANGE : DROP_NO_MAPPING;
      recording->skipped[reason].ranges += walk->increment.count;
      return NULL;
    }
  enter_file (walk, first.file);
  tally_add (&first.file->ranges, first.offset, last.offset, &walk->increment);
  return first.file;
}

static inline bool
was_taken (const struct sample_walk *walk, const struct branch *branch)
{
  return ((branch->flags & BRANCH_SPECULATION) != BRANCH_WRONG_PATH
          && !(branch->flags & BRANCH_NOT_TAKEN
               && walk->collector->marks_not_taken));
}

/* Count the branches from NEWEST up to END, and the ranges between them.
   Return the file of the newest range that has one, or null.  */
static struct mapped_file *
count_stack (struct sample_walk *walk, const struct branch *newest,
             const struct branch *end)
{
  struct mapped_file *owner = NULL;
  struct file_place range_end = { NULL, 0 };
  bool is_newest = true;
  for (const struct branch *branch = newest; branch < end; branch++)
    {
      if (!was_taken (walk, branch))
        continue;
      struct file_place to = locate (walk, branch->to);
      if (!is_newest)
        {
          struct mapped_file *file = count_range (walk, to, range_end);
          owner = owner ? owner : file;
        }
      is_newest = false;

      /* Interrupts and aborted transactions leave and resume code anywhere,
         so they are no branches of the program's.  */
      range_end = locate (walk, branch->from);
      if (is_kernel_address (branch->from) && !is_kernel_address (branch->to))
        walk->collector->kernel_branches += walk->increment.count;
      else if (branch->flags & BRANCH_ABORTED)
        range_end.file = NULL;
      else
        count_branch (walk, range_end, to);
    }
  return owner;
}

/* Some processors record the newest branch twice.  Return whether the first
   two of BRANCHES are equal, and cannot be two turns of a loop.  */
static bool
starts_doubled (const struct branch *branches)
{
  return (branches[0].from == branches[1].from
          && branches[0].to == branches[1].to
          && branches[0].from - branches[0].to
                 > (uint64_t)params.max_straight_loop);
}

/* Return how many branches SAMPLE has before its unused entries.  */
static size_t
stack_depth (const struct sample *sample)
{
  size_t depth = sample->n_branches;
  while (depth && !sample->branches[depth - 1].from
         && !sample->branches[depth - 1].to)
    depth--;
  return depth;
}

static uint64_t
offset_in (struct sample_walk *walk, const struct mapped_file *file,
           uint64_t address)
{
  struct file_place place = locate (walk, address);
  return place.file == file ? place.offset : OFFSET_OUTSIDE;
}

/* Whether the three BRANCHES, newest first, may be the way through a
   retpoline.  That calls ahead at once, stores the target over the return
   address in an instruction of 4 bytes, and returns.  */
static inline bool
looks_like_retpoline (const struct branch *branches)
{
  return (branches[1].from == branches[2].to
          && branches[0].from - branches[1].to == 4);
}

static void
count_retpolines (struct sample_walk *walk, const struct branch *branches,
                  size_t n)
{
  for (size_t i = 0; i + 2 < n; i++)
    if (looks_like_retpoline (&branches[i]))
      {
        struct file_place site = locate (walk, branches[i + 2].from);
        for (size_t k = 0; site.file && k < RETPOLINE_EXITS && k <= i; k++)
          tally_add (&site.file->retpolines[k], site.offset,
                     offset_in (walk, site.file, branches[i - k].to),
                     &walk->increment);
      }
}

/* Keep SAMPLE, as FILE sees it, for unwinding.  FILE may be null.  */
static void
store_sample (struct sample_walk *walk, struct mapped_file *file,
              const struct sample *sample)
{
  if (!file || file->last_stored == walk->increment.rank + 1)
    return;
  file->last_stored = walk->increment.rank + 1;
  struct stored_sample stored
      = { .count = sample->count,
          .level = sampling_level (walk->increment.rank) };
  if (stored.level < file->binary.stacks.min_level)
    return;

  uint64_t offsets[1 + MAX_STORED_CALLERS + 2 * MAX_STORED_BRANCHES];
  size_t n = 0;
  for (size_t i = 0; i < sample->n_frames && n <= MAX_STORED_CALLERS; i++)
    if (sample->frames[i].address < PERF_CONTEXT_MAX)
      offsets[n++] = offset_in (walk, file, sample->frames[i].address);
  if (n == 0)
    return;
  stored.n_callers = n - 1;
  offsets[0] = offset_in (walk, file, sample->address);
  for (size_t i = 0; i < sample->n_branches && i < MAX_STORED_BRANCHES; i++)
    {
      const struct branch *branch = &sample->branches[i];
      if (!was_taken (walk, branch))
        continue;
      offsets[n++] = branch->flags & BRANCH_ABORTED
                         ? OFFSET_OUTSIDE
                         : offset_in (walk, file, branch->from);
      offsets[n++] = offset_in (walk, file, branch->to);
      stored.n_branches++;
    }
  stack_store_add (&file->binary.stacks, &stored, offsets);
}

/* Keep SAMPLE, with its branches from FIRST up to END, in each file that it
   ran in.  */
static void
store_call_stack (struct sample_walk walk, struct sample sample, size_t first,
                  size_t end)
{
  if (!walk.collector->options->keep_call_stacks)
    return;
  sample.n_branches = end - first;
  if (sample.n_branches)
    sample.branches += first;
  else
    store_sample (&walk, locate (&walk, sample.address).file, &sample);
  for (size_t i = 0; i < sample.n_branches; i++)
    store_sample (&walk, locate (&walk, sample.branches[i].to).file, &sample);
}

/* Count where the sampled BRANCH at PLACE went.  */
static void
count_single_branch (struct sample_walk *walk, struct file_place place,
                     const struct branch *branch)
{
  walk->collector->single_branches += walk->increment.count;
  if (place.file && was_taken (walk, branch))
    tally_add (&place.file->branches, place.offset,
               offset_in (walk, place.file, branch->to), &walk->increment);
}

/* INCREMENT is that of RECORD, which is one of time, at PLACE.  */
static void
count_time (struct collector *collector, const struct value_record *record,
            struct file_place place, struct tally_increment increment)
{
  increment.events /= PICOSECONDS_PER_NANOSECOND;
  uint64_t *elsewhere = record->key == TIME_KEY_KERNEL
                            ? &collector->recording->kernel_time
                            : &collector->recording->unmapped_time;
  increment.count = 1;
  if (place.file && record->key == TIME_KEY_USER)
    tally_add (&place.file->times, place.offset, place.offset, &increment);
  else
    *elsewhere = saturating_add (*elsewhere, increment.events);
}

/* Kinds of value that a later release adds are skipped.  */
static void
count_values (struct sample_walk *walk, const struct sample *sample)
{
  for (size_t i = 0; i < sample->n_values; i++)
    {
      const struct value_record *record = &sample->values[i];
      struct file_place place = locate (walk, record->address);
      struct tally_increment increment
          = { record->count,
              saturating_multiply (sample->events, record->count),
              walk->increment.rank };
      walk->collector->looked_ahead = true;
      if (record->key == TIME_KEY_USER || record->key == TIME_KEY_KERNEL)
        count_time (walk->collector, record, place, increment);
      else if (place.file && value_record_is_valid (record))
        tally_add (&place.file->values, place.offset, record->key, &increment);
    }
}

void
collector_add_sample (struct collector *collector, const struct sample *sample)
{
  if (collector->process->pid != sample->pid)
    collector->process
        = address_spaces_process (&collector->spaces, sample->pid);
  struct amount *total = &collector->recording->total;
  struct sample_walk walk
      = { collector,
          .increment = { sample->count, sample->events, total->samples } };
  total->samples += sample->count;

  struct file_place place = locate (&walk, sample->address);
  if (place.file)
    tally_add (&place.file->addresses, place.offset, place.offset,
               &walk.increment);

  size_t depth
      = collector->options->ignore_branches ? 0 : stack_depth (sample);
  if (depth < 2)
    {
      collector->plain += sample->count;
      if (place.file)
        add_to_total (&place.file->binary.plain, &walk.increment);
      else
        collector->unmapped_plain += sample->count;
      if (stack_depth (sample) == 1
          && sample->branches->from == sample->address)
        count_single_branch (&walk, place, sample->branches);
      else if (sample->n_frames)
        store_call_stack (walk, *sample, 0, 0);
      return;
    }

  size_t first = starts_doubled (sample->branches) ? 1 : 0;
  walk.n_ranges = depth - first - 1;
  struct mapped_file *owner = count_stack (&walk, sample->branches + first,
                                           sample->branches + depth);
  if (sample->n_frames)
    store_call_stack (walk, *sample, first, depth);
  count_retpolines (&walk, sample->branches + first, depth - first);
  count_values (&walk, sample);
  collector->stacks += sample->count;
  if (owner)
    owner->binary.own_stacks += sample->count;
  else
    collector->unmapped_stacks += sample->count;
}
