/* Where the emulated processes send their records.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/inbox.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/binary/elf-file.h"
#include "converter/record/emulate/protocol.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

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
  AUTO_FREE char *path = concat (mapping->path, " (deleted)", NULL);
  mapping_set_path (mapping, path);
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
    mapping_set_build_id (&mapping, &mapped);
  if (!mapped.elf || !write_code_segments (file, &mapping, mapped.elf))
    perf_file_write (file, &mapping.header);
}

/* Add the records in the SIZE bytes at DATAGRAM, which is 8-aligned.  */
static void
write_records (struct perf_file *file, struct guest_kernel *guest,
               const void *datagram, size_t size)
{
  const char *end = (const char *)datagram + size;
  for (const char *next = datagram; next < end;)
    {
      const struct perf_event_header *header = (const void *)next;
      if (header->type == PERF_RECORD_MMAP2)
        write_mapping (file, header);
      else if (guest && header->type == RECORD_CODE_PAGE)
        guest_kernel_place (guest, (const void *)header, file);
      else if (guest && header->type == RECORD_TOTALS)
        guest->totals = *(const struct totals_record *)header;
      else
        perf_file_write (file, header);
      next += header->size;
    }
}

struct error *
inbox_init (struct inbox *inbox)
{
  struct error *err = scratch_init (&inbox->directory);
  if (err)
    return err;
  int directory = open (inbox->directory.path, O_PATH | O_CLOEXEC);
  struct sockaddr_un address = inbox_address (directory);
  inbox->socket = socket (AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (inbox->socket < 0 || bind (inbox->socket, &address, sizeof address) != 0)
    err = error_from_errno (inbox->directory.path, "create a socket");
  close (directory);
  return err;
}

void
inbox_deinit (struct inbox *inbox)
{
  if (inbox->socket > 0)
    close (inbox->socket);
  scratch_deinit (&inbox->directory);
}

/* Move one datagram to FILE, and return whether there was one.  */
static bool
receive (struct inbox *inbox, struct perf_file *file)
{
  uint64_t datagram[DATAGRAM_SIZE / sizeof (uint64_t)];
  ssize_t size = recv (inbox->socket, datagram, sizeof datagram, MSG_DONTWAIT);
  if (size <= 0)
    return false;
  write_records (file, inbox->guest, datagram, size);
  inbox->used = true;
  return true;
}

void
inbox_collect (struct inbox *inbox, struct child *child,
               struct perf_file *file)
{
  while (!ferror (file->output.stream) && child_wait (child, inbox->socket))
    receive (inbox, file);
  /* Turn away processes that outlive the command, and take what is left.  */
  shutdown (inbox->socket, SHUT_RD);
  while (!ferror (file->output.stream) && receive (inbox, file))
    ;
}
