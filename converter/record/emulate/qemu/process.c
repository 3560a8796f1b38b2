/* Announce the emulated process, its threads and the code that it maps.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/qemu/process.h"

#include "common/util/base.h"
#include "converter/record/emulate/qemu/channel.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static struct comm_record comm
    = { .header = { .type = PERF_RECORD_COMM, .size = sizeof comm } };

static pthread_mutex_t mappings_lock = PTHREAD_MUTEX_INITIALIZER;
static struct mapping_record *mappings;

static void
announce_task (uint16_t misc)
{
  struct comm_record record = comm;
  record.header.misc = misc;
  record.pid = getpid ();
  record.tid = gettid ();
  channel_put (&record.header);
}

static void
announce_mapping (struct mapping_record *mapping)
{
  mapping->pid = mapping->tid = getpid ();
  channel_put (&mapping->header);
}

static void
lock (void)
{
  pthread_mutex_lock (&mappings_lock);
}

static void
unlock (void)
{
  pthread_mutex_unlock (&mappings_lock);
}

/* A child appears as a new program with mappings of its own, so the order of
   records matters only within a process.  */
static void
announce_child (void)
{
  announce_task (PERF_RECORD_MISC_COMM_EXEC);
  ARRAY_FOR_EACH (mapping, mappings)
    announce_mapping (mapping);
  unlock ();
}

void
process_init (const char *path)
{
  snprintf (comm.name, sizeof comm.name, "%s", lbasename (path));
  announce_task (PERF_RECORD_MISC_COMM_EXEC);
  pthread_atfork (lock, unlock, announce_child);
}

void
process_announce_thread (void)
{
  announce_task (0);
  /* Tell "afdo record" that the program runs, even if it is soon killed.  */
  channel_flush ();
}

/* Set MAPPING from LINE of /proc/self/maps: "start-end mode offset device
   inode path".  */
static void
parse_mapping (char *line, struct mapping_record *mapping)
{
  mapping->start = strtoull (line, &line, 16);
  mapping->size = strtoull (line + 1, &line, 16) - mapping->start;
  mapping->offset = strtoull (line + strlen (" rwxp "), &line, 16);
  line += 1 + strcspn (line + 1, " ");
  mapping->inode = strtoull (line, &line, 10);
  line[strcspn (line, "\n")] = '\0';
  const char *path = strchr (line, '/');
  mapping_set_path (mapping, path ? path : "//anon");
}

/* QEMU maps the program's files into its own address space, so the kernel
   knows which file lies at HOST_ADDRESS.  */
static bool
find_host_mapping (uintptr_t host_address, struct mapping_record *mapping)
{
  FILE *maps = fopen ("/proc/self/maps", "re");
  if (!maps)
    return false;
  AUTO_FREE char *line = NULL;
  size_t capacity = 0;
  bool found = false;
  while (!found && getline (&line, &capacity, maps) > 0)
    {
      parse_mapping (line, mapping);
      found = host_address - mapping->start < mapping->size;
    }
  fclose (maps);
  return found;
}

static bool
is_announced (uint64_t address)
{
  ARRAY_FOR_EACH (mapping, mappings)
    if (address - mapping->start < mapping->size)
      return true;
  return false;
}

static void
add_mapping (uint64_t address, uintptr_t host_address)
{
  struct mapping_record mapping
      = { .header = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, 0 },
          .protection = PROT_READ | PROT_EXEC,
          .flags = MAP_PRIVATE };
  if (!find_host_mapping (host_address, &mapping))
    return;
  mapping.start -= host_address - address;
  mapping.modified = modification_time (mapping.path);
  announce_mapping (&mapping);
  /* Have its build id read before the file can be replaced.  */
  channel_flush ();
  arrput (mappings, mapping);
}

void
process_note_code (uint64_t address, uintptr_t host_address)
{
  lock ();
  if (!is_announced (address))
    add_mapping (address, host_address);
  unlock ();
}

void
process_forget_code (uint64_t address, uint64_t size)
{
  lock ();
  for (ptrdiff_t i = arrlen (mappings) - 1; i >= 0; i--)
    if (address < mappings[i].start + mappings[i].size
        && mappings[i].start < address + size)
      arrdel (mappings, i);
  unlock ();
}
