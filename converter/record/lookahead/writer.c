/* Writing paths as the samples of perf.data files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/writer.h"

#include "common/util/base.h"
#include "converter/record/lookahead/call-stacks.h"
#include "converter/record/lookahead/clock.h"
#include "converter/record/records.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* As perf names its own, to the hundredth of a second.  */
static char *
rotated_name (const char *output)
{
  int64_t now = clock_read (CLOCK_REALTIME);
  time_t seconds = now / SECOND;
  char stamp[32];
  strftime (stamp, sizeof stamp, "%Y%m%d%H%M%S", localtime (&seconds));
  return xasprintf ("%s.%s%02d", output, stamp,
                    (int)(now % SECOND / (SECOND / 100)));
}

static struct error *
start_file (struct sample_writer *writer)
{
  const struct record_request *request = writer->request;
  AUTO_FREE char *path = (request->rotate ? rotated_name (request->output)
                                          : xstrdup (request->output));
  writer->n_files++;
  struct error *err = perf_file_init (
      &writer->file, path, writer->period,
      PERF_SAMPLE_RAW | (request->stacks ? PERF_SAMPLE_CALLCHAIN : 0));
  /* As perf does: the recording shows where processes keep their code.  */
  if (!err && writer->file.output.temporary)
    chmod (writer->file.output.temporary, S_IRUSR | S_IWUSR);
  return err;
}

struct error *
writer_init (struct sample_writer *writer,
             const struct record_request *request, uint64_t period)
{
  *writer = (struct sample_writer){ .request = request, .period = period };
  return start_file (writer);
}

static void
write_record (struct sample_writer *writer, struct perf_event_header *header)
{
  period_equalizer_write (&writer->equalizer, &writer->file, header);
}

static void
write_mapping (struct sample_writer *writer, const struct task *task,
               const struct region *region, struct images *images)
{
  struct mapping_record record
      = { .header = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, 0 },
          .pid = task->pid,
          .tid = task->pid,
          .start = region->start,
          .size = region->end - region->start,
          .offset = region->offset,
          .protection = region->protection,
          .flags = MAP_PRIVATE };
  /* A program can put any text in the name of anonymous memory.  */
  bool is_anonymous = !*region->name || starts_with (region->name, "[anon");
  snprintf (record.path, sizeof record.path, "%s",
            is_anonymous ? "//anon" : region->name);
  record.header.size = (offsetof (struct mapping_record, path)
                        + roundup (strlen (record.path) + 1, 8));

  AUTO_FREE char *path = memory_region_path (&task->memory, region);
  const struct image *image
      = region->inode ? images_find (images, path, region->inode) : NULL;
  if (image && image->build_id_size)
    {
      record.header.misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
      record.build_id_size = image->build_id_size;
      memcpy (record.build_id, image->build_id, sizeof record.build_id);
    }
  write_record (writer, &record.header);
}

/* Write the code regions of TASK, as if it had just started with them.  */
static void
write_all_mappings (struct sample_writer *writer, struct task *task,
                    struct images *images)
{
  task->written_file = writer->n_files;
  task->written_hash = task->memory.code_hash;
  struct comm_record comm
      = { .header
          = { PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, sizeof comm },
          .pid = task->pid,
          .tid = task->pid };
  memcpy (comm.name, task->status.name, sizeof comm.name);
  write_record (writer, &comm.header);
  ARRAY_FOR_EACH (region, task->memory.regions)
    if (region->protection & PROT_EXEC && region->protection & PROT_READ)
      write_mapping (writer, task, region, images);
}

static bool
enters_region (const struct stretch *stretch, const struct region *region)
{
  for (size_t i = 0; i < stretch->n_branches; i++)
    if (stretch->branches[i].to >= region->start
        && stretch->branches[i].to < region->end)
      return true;
  return false;
}

/* Write the mappings that STRETCH needs.  For llvm-profgen, a binary is where
   any process last mapped it, so they are repeated when processes alternate.
 */
static void
write_mappings (struct sample_writer *writer, const struct stretch *stretch,
                struct images *images)
{
  struct task *task = stretch->thread.task;
  if (task->written_file != writer->n_files
      || task->written_hash != task->memory.code_hash)
    write_all_mappings (writer, task, images);
  else if (writer->last_pid != task->pid)
    ARRAY_FOR_EACH (region, task->memory.regions)
      if (region->protection & PROT_EXEC && enters_region (stretch, region))
        write_mapping (writer, task, region, images);
  writer->last_pid = task->pid;
}

void
writer_note_time (struct sample_writer *writer, uint64_t address, int64_t time)
{
  writer->user_address = address;
  writer->user_time = address ? time : 0;
  writer->kernel_time += address ? 0 : time;
}

/* Move *TIME, if any, to a record at RECORD for a sample of PERIOD.  Return
   the end of that.  */
static struct value_record *
put_time (struct value_record *record, uint32_t key, uint64_t address,
          int64_t *time, uint64_t period)
{
  uint64_t picoseconds = *time * 1000 / MAX (period, 1);
  *time = 0;
  if (picoseconds)
    *record++
        = (struct value_record){ address, key, MIN (picoseconds, UINT32_MAX) };
  return record;
}

/* Put the times and the first N values of STRETCH at WORD as raw data, and
   return the end of that.  */
static uint64_t *
put_values (struct sample_writer *writer, uint64_t *word,
            const struct stretch *stretch, size_t n)
{
  struct value_record *first = (struct value_record *)(word + 1);
  struct value_record *end = mempcpy (first, stretch->values, n * sizeof *end);
  end = put_time (end, TIME_KEY_USER, writer->user_address, &writer->user_time,
                  stretch->period);
  end = put_time (end, TIME_KEY_KERNEL, 0, &writer->kernel_time,
                  stretch->period);
  const uint32_t head[] = { sizeof (uint32_t) + (end - first) * sizeof *end,
                            VALUE_RECORDS_MAGIC };
  memcpy (word, head, sizeof head);
  return word + 1 + (end - first) * sizeof *end / sizeof *word;
}

/* Write the N branches from FIRST, after which the stack holds CALLERS.
   The sample that IS_FIRST of its stretch has the values.  */
static void
write_sample (struct sample_writer *writer, const struct stretch *stretch,
              const struct path_branch *first, size_t n,
              const uint64_t *callers, bool is_first)
{
  struct
  {
    struct sample_record fixed;
    uint64_t words[3 + MAX_CALLERS + 1 + 2 * (MAX_VALUES + 2) + 1
                   + 3 * BRANCH_DEPTH];
  } sample;
  uint64_t *word = sample.words, ip = first[n - 1].to;
  if (writer->request->stacks)
    {
      size_t depth = MIN (arrlenu (callers), MAX_CALLERS);
      *word++ = 2 + depth;
      *word++ = PERF_CONTEXT_USER;
      *word++ = ip;
      for (size_t i = 1; i <= depth; i++)
        *word++ = callers[arrlenu (callers) - i];
    }
  word = put_values (writer, word, stretch, is_first ? stretch->n_values : 0);
  *word++ = n;
  while (n-- > 0)
    {
      *word++ = first[n].from;
      *word++ = first[n].to;
      *word++ = 0;
    }
  sample.fixed = (struct sample_record){
    .header = { PERF_RECORD_SAMPLE,
                PERF_RECORD_MISC_USER | (is_first ? MISC_STARTS_PATH : 0),
                (char *)word - (char *)&sample },
    .ip = ip,
    .pid = stretch->thread.task->pid,
    .tid = stretch->thread.tid,
    .period = stretch->period
  };
  write_record (writer, &sample.fixed.header);
}

/* Tools expect the depth of hardware, so a stretch becomes many samples.  Each
   starts with the last branch of the one before, so that no range is lost, or
   with the one that ends a gap.  */
void
writer_add (struct sample_writer *writer, const struct stretch *stretch,
            struct images *images)
{
  if (stretch->n_branches < 2)
    return;
  write_mappings (writer, stretch, images);
  AUTO_ARRAY uint64_t *callers = NULL;
  ARRAY_FOR_EACH (caller, stretch->callers)
    arrput (callers, *caller);
  bool is_first = true;
  for (size_t first = 0, i = 0; i < stretch->n_branches; i++)
    {
      if (writer->request->stacks)
        callers_follow (&callers, &stretch->branches[i]);
      if (stretch->branches[i].follows_gap)
        first = i;
      else if (i > first
               && (i + 1 - first == BRANCH_DEPTH
                   || i + 1 == stretch->n_branches
                   || stretch->branches[i + 1].follows_gap))
        {
          write_sample (writer, stretch, stretch->branches + first,
                        i + 1 - first, callers, is_first);
          is_first = false;
          first = i;
        }
    }
}

void
writer_end_task (struct sample_writer *writer, const struct task *task)
{
  struct
  {
    struct perf_event_header header;
    uint32_t pid, parent, tid, parent_tid;
    uint64_t time;
  } record = { .header = { PERF_RECORD_EXIT, 0, sizeof record },
               .pid = task->pid,
               .tid = task->pid };
  if (task->written_file == writer->n_files)
    write_record (writer, &record.header);
}

struct error *
writer_commit (struct sample_writer *writer)
{
  period_equalizer_finish (&writer->equalizer, &writer->file);
  writer->samples += writer->file.samples;
  uint64_t keep = writer->request->keep;
  if (keep)
    arrput (writer->kept, xstrdup (writer->file.output.path));
  struct error *err = perf_file_commit (&writer->file);
  if (!err && arrlenu (writer->kept) > keep)
    {
      unlink (writer->kept[0]);
      free (writer->kept[0]);
      arrdel (writer->kept, 0);
    }
  return err;
}

struct error *
writer_rotate (struct sample_writer *writer)
{
  struct error *err = writer_commit (writer);
  if (err)
    return err;
  perf_file_deinit (&writer->file);
  writer->file = (struct perf_file){ 0 };
  return start_file (writer);
}

void
writer_deinit (struct sample_writer *writer)
{
  perf_file_deinit (&writer->file);
  period_equalizer_deinit (&writer->equalizer);
  ARRAY_FREE_ALL (writer->kept);
}
