/* Write records of our own making as a perf.data file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/perf-file.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/binary/elf-file.h"
#include "converter/record/records.h"

#include <elfutils/libdwelf.h>
#include <sys/param.h>
#include <unistd.h>

#define PERF_MAGIC 0x32454c4946524550 /* "PERFILE2" */
#define PERF_RECORD_HEADER_ATTR 64

struct section
{
  uint64_t offset, size;
};

struct file_header
{
  uint64_t magic, size, event_size;
  struct section events, data, unused;
  uint64_t features[4];
};

/* The one event, and what comes before the records in each form of file.  */

struct file_event
{
  struct perf_event_attr attr;
  struct section ids;
};

struct file_start
{
  struct file_header header;
  struct file_event event;
};

struct pipe_start
{
  uint64_t magic, size;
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
          .size = offsetof (struct pipe_start, record),
          .record = { PERF_RECORD_HEADER_ATTR, 0,
                      sizeof start.record + sizeof start.attr },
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
          .branch_sample_type
          = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY,
          .exclude_kernel = 1,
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

static void
set_build_id (struct mapping_record *mapping, Elf *elf)
{
  const void *id;
  ssize_t size = dwelf_elf_gnu_build_id (elf, &id);
  if (size <= 0 || (size_t)size > sizeof mapping->build_id)
    return;
  mapping->header.misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
  mapping->device = mapping->inode = 0;
  mapping->build_id_size = size;
  memcpy (mapping->build_id, id, size);
}

/* QEMU maps code without permission to execute, so the kernel joins it to the
   read-only data around it.  Write the parts of WHOLE that a native run would
   have shown, and return whether there were any.  */
static bool
write_code_segments (struct perf_file *file,
                     const struct mapping_record *whole, Elf *elf)
{
  uint64_t page = getpagesize ();
  bool found = false;
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr (elf, i, &segment); i++)
    {
      uint64_t low = MAX (whole->offset, segment.p_offset / page * page);
      uint64_t high
          = MIN (whole->offset + whole->size,
                 roundup (segment.p_offset + segment.p_filesz, page));
      if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X)
          || low >= high)
        continue;
      struct mapping_record part = *whole;
      part.start += low - whole->offset;
      part.size = high - low;
      part.offset = low;
      perf_file_write (file, &part.header);
      found = true;
    }
  return found;
}

/* Say, as the kernel would, that the file of MAPPING is gone from its path. */
static void
mark_deleted (struct mapping_record *mapping)
{
  static const char suffix[] = " (deleted)";
  size_t length
      = strnlen (mapping->path, sizeof mapping->path - sizeof suffix);
  memcpy (mapping->path + length, suffix, sizeof suffix);
  mapping->header.size = offsetof (struct mapping_record, path)
                         + roundup (length + sizeof suffix, 8);
}

static void
write_mapping (struct perf_file *file, const struct perf_event_header *header)
{
  struct mapping_record mapping = { 0 };
  memcpy (&mapping, header, MIN (header->size, sizeof mapping));
  if (mapping.modified && mapping.modified != modification_time (mapping.path))
    mark_deleted (&mapping);
  mapping.modified = 0;
  /* Code need not come from an ELF file, or from any.  */
  SCOPED (elf_file) mapped = { 0 };
  error_free (elf_file_init (&mapped, mapping.path));
  if (mapped.elf)
    set_build_id (&mapping, mapped.elf);
  if (!mapped.elf || !write_code_segments (file, &mapping, mapped.elf))
    perf_file_write (file, &mapping.header);
}

void
perf_file_add (struct perf_file *file, const void *datagram, size_t size)
{
  const char *end = (const char *)datagram + size;
  for (const char *next = datagram; next < end;)
    {
      const struct perf_event_header *header = (const void *)next;
      if (header->type == PERF_RECORD_MMAP2)
        write_mapping (file, header);
      else
        perf_file_write (file, header);
      next += header->size;
    }
}

struct error *
perf_file_commit (struct perf_file *file)
{
  FILE *stream = file->output.stream;
  if (!file->piped)
    {
      uint64_t size = ftello (stream) - sizeof (struct file_start);
      fseeko (stream, offsetof (struct file_header, data.size), SEEK_SET);
      fwrite (&size, sizeof size, 1, stream);
    }
  return output_commit (&file->output);
}

void
perf_file_deinit (struct perf_file *file)
{
  output_deinit (&file->output);
}
