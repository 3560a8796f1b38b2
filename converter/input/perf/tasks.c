/* Following the mappings and processes of a perf.data file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/perf/tasks.h"

#include "converter/input/perf/header.h"

#include <sys/sysmacros.h>

#define MISC_MMAP_HAS_BUILD_ID (1 << 14)
#define MISC_FORK_IS_MADE_UP (1 << 13)

bool
perf_record_is_from_guest (const struct perf_record *record)
{
  unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  return (mode == PERF_RECORD_MISC_GUEST_KERNEL
          || mode == PERF_RECORD_MISC_GUEST_USER);
}

static void
apply_mmap (struct collector *collector, struct perf_record *record,
            uint64_t time)
{
  const char *what = "a mapping";
  struct cursor *body = &record->body;
  struct mmap_event event
      = { .pid = cursor_number (body, 8, what), .time = time };
  event.start = cursor_number (body, 8, what);
  event.size = cursor_number (body, 8, what);
  event.offset = cursor_number (body, 8, what);
  AUTO_FREE char *build_id = NULL;
  if (record->type == PERF_RECORD_MMAP2)
    {
      /* The identity of the file, its protection and its flags.  */
      const unsigned char *identity = cursor_take (body, 32, what);
      if (identity && record->misc & MISC_MMAP_HAS_BUILD_ID)
        build_id = perf_build_id_text (identity + 4, identity[0]);
      else if (identity)
        event.version = (struct file_version){
          makedev ((uint32_t)load_u64 (identity), load_u64 (identity) >> 32),
          load_u64 (identity + 8), (uint32_t)load_u64 (identity + 16)
        };
    }
  AUTO_FREE char *path = perf_take_name (body, body->size - body->pos);
  event.path = path;
  event.build_id = build_id;
  if (!body->error && !(record->misc & PERF_RECORD_MISC_MMAP_DATA)
      && !perf_record_is_from_guest (record))
    collector_map (collector, &event);
}

/* Apply a record that changes the mappings of a process.  */
static void
apply_task_record (struct collector *collector, struct perf_record *record)
{
  struct cursor *body = &record->body;
  uint32_t pid = cursor_number (body, 4, "a task record");
  uint32_t parent = cursor_number (body, 4, "a task record");
  if (record->type == PERF_RECORD_EXIT)
    address_spaces_exit (&collector->spaces, pid);
  else if (record->type == PERF_RECORD_COMM)
    {
      if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
        address_spaces_clear (&collector->spaces, pid);
    }
  else if (pid == parent || !(record->misc & MISC_FORK_IS_MADE_UP))
    address_spaces_fork (&collector->spaces, pid, parent);
}

struct error *
perf_task_apply (struct perf_record *record, uint64_t time,
                 struct collector *collector)
{
  if (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2)
    apply_mmap (collector, record, time);
  else
    apply_task_record (collector, record);
  return record->body.error ? NULL : collector_check_limits (collector);
}
