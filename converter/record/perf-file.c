/* Write records of our own making as a perf.data file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/perf-file.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/binary/elf-file.h"
#include "converter/input/perf/format.h"
#include "converter/record/records.h"

#include <elfutils/libdwelf.h>
#include <unistd.h>

/* The one event, and what comes before the records in each form of file.  */

struct file_event
{
  struct perf_event_attr attr;
  struct perf_section ids;
};

struct file_start
{
  struct perf_file_header header;
  struct file_event event;
};

struct pipe_start
{
  char magic[8];
  uint64_t size;
  struct perf_event_header record;
  struct perf_event_attr attr;
};

static void
write_file_start (FILE *stream, const struct perf_event_attr *attr)
{
  struct file_start start
      = { .header = { .magic = PERF_MAGIC,
                      .size = sizeof start.header,
                      .event_size = sizeof start.event,
                      .events = { sizeof start.header, sizeof start.event },
                      .data = { sizeof start, 0 } },
          .event = { .attr = *attr } };
  fwrite (&start, sizeof start, 1, stream);
}

static void
write_pipe_start (FILE *stream, const struct perf_event_attr *attr)
{
  struct pipe_start start
      = { .magic = PERF_MAGIC,
          .size = PIPE_HEADER_SIZE,
          .record
          = { RECORD_ATTR, 0, sizeof start.record + sizeof start.attr },
          .attr = *attr };
  fwrite (&start, sizeof start, 1, stream);
}

struct error *
perf_file_init (struct perf_file *file, const char *path, uint64_t period,
                uint64_t more_fields)
{
  struct error *err = output_init (&file->output, path);
  if (err)
    return err;
  const struct perf_event_attr attr
      = { .type = PERF_TYPE_HARDWARE,
          .size = sizeof attr,
          .config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
          .sample_period = period,
          .sample_type = SAMPLE_RECORD_FIELDS | more_fields,
          .branch_sample_type = (file->is_of_kernel ? PERF_SAMPLE_BRANCH_KERNEL
                                                    : PERF_SAMPLE_BRANCH_USER)
                                | PERF_SAMPLE_BRANCH_ANY,
          .exclude_user = file->is_of_kernel,
          .exclude_kernel = !file->is_of_kernel,
          .exclude_hv = 1,
          .precise_ip = 2,
          .mmap = 1,
          .mmap2 = 1,
          .comm = 1,
          .comm_exec = 1,
          .build_id = 1 };
  file->piped = !file->output.temporary;
  (file->piped ? write_pipe_start : write_file_start) (file->output.stream,
                                                       &attr);
  return NULL;
}

void
perf_file_write (struct perf_file *file,
                 const struct perf_event_header *header)
{
  fwrite (header, header->size, 1, file->output.stream);
  file->samples += header->type == PERF_RECORD_SAMPLE;
}

struct error *
perf_file_commit (struct perf_file *file)
{
  FILE *stream = file->output.stream;
  if (!file->piped)
    {
      uint64_t size = ftello (stream) - sizeof (struct file_start);
      fseeko (stream, offsetof (struct perf_file_header, data.size), SEEK_SET);
      fwrite (&size, sizeof size, 1, stream);
    }
  return output_commit (&file->output);
}

void
perf_file_deinit (struct perf_file *file)
{
  output_deinit (&file->output);
}

void
mapping_set_build_id (struct mapping_record *mapping,
                      const struct elf_file *file)
{
  const void *id;
  ssize_t size = dwelf_elf_gnu_build_id (file->elf, &id);
  if (size <= 0 || (size_t)size > sizeof mapping->build_id)
    return;
  mapping->header.misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
  mapping->device = mapping->inode = 0;
  mapping->build_id_size = size;
  memcpy (mapping->build_id, id, size);
}
