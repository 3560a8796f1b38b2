/* The memory of another process.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/memory.h"

#include "common/util/base.h"
#include "converter/record/lookahead/proc.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* 55a244294000-55a244299000 r-xp 00002000 fe:00 247134    /usr/bin/cat  */
static struct region
parse_region (char *line)
{
  struct region region = { .start = strtoull (line, &line, 16) };
  region.end = strtoull (line + 1, &line, 16);
  region.protection
      = ((line[1] == 'r' ? PROT_READ : 0) | (line[2] == 'w' ? PROT_WRITE : 0)
         | (line[3] == 'x' ? PROT_EXEC : 0));
  region.is_shared = line[4] == 's';
  region.offset = strtoull (line + strlen (" r-xp"), &line, 16);
  region.inode = strtoull (strchr (line + 1, ' '), &line, 10);
  region.name = line + strspn (line, " ");
  return region;
}

bool
memory_list (struct memory *memory, pid_t pid, pid_t tid)
{
  SCOPED (memory) old = *memory;
  *memory = (struct memory){ .pid = pid, .tid = tid };
  memory->sizes = proc_read ("%d/statm", tid);
  memory->listing = proc_read ("%d/maps", tid);
  for (char *rest = memory->listing; rest && strchr (rest, '\n');)
    {
      char *line = strsep (&rest, "\n");
      struct region region = parse_region (line);
      /* While other threads change the regions, the kernel may repeat one.  */
      if (memory->regions && region.start < arrlast (memory->regions).end)
        continue;
      const struct region *known = memory_region_at (&old, region.start);
      if (known && known->inode == region.inode
          && strcmp (known->name, region.name) == 0)
        region.kind = known->kind;
      arrput (memory->regions, region);
      if (region.protection & PROT_EXEC)
        memory->code_hash = xcrc32 ((unsigned char *)line, (int)strlen (line),
                                    memory->code_hash);
    }
  return memory->sizes && memory->regions;
}

/* The first word of "statm" is the size of all regions.  */
static bool
has_same_size (const struct memory *memory, pid_t tid)
{
  AUTO_FREE char *sizes = proc_read ("%d/statm", tid);
  return (sizes && memory->sizes
          && strncmp (sizes, memory->sizes, strcspn (sizes, " ") + 1) == 0);
}

void
memory_outdate (struct memory *memory)
{
  free (memory->sizes);
  memory->sizes = NULL;
}

/* The second is the number of resident pages.  */
uint64_t
memory_resident_size (const struct memory *memory)
{
  return proc_field (memory->sizes, " ", 10) * (uint64_t)getpagesize ();
}

bool
memory_open (struct memory *memory, pid_t tid)
{
  if (!has_same_size (memory, tid) && !memory_list (memory, memory->pid, tid))
    return false;
  /* Unlike process_vm_readv, this fails on a page that awaits userfaultfd,
     and neither blocks nor tells the program.  */
  AUTO_FREE char *path = xasprintf ("/proc/%d/mem", tid);
  memory->tid = tid;
  memory->descriptor = open (path, O_RDONLY | O_CLOEXEC);
  return memory->descriptor > 0;
}

void
memory_close (struct memory *memory)
{
  if (memory->descriptor > 0)
    close (memory->descriptor);
  memory->descriptor = 0;
}

struct region *
memory_region_at (const struct memory *memory, uint64_t address)
{
  size_t n = arrlenu (memory->regions);
  size_t i = PARTITION_POINT (k, n, memory->regions[k].end <= address);
  return (i < n && memory->regions[i].start <= address ? &memory->regions[i]
                                                       : NULL);
}

bool
memory_allows (const struct memory *memory, uint64_t address, size_t size,
               int access)
{
  const struct region *region = memory_region_at (memory, address);
  return (region && size <= region->end - address
          && (region->protection & access) == access);
}

bool
memory_is_constant (const struct memory *memory, uint64_t address)
{
  const struct region *region = memory_region_at (memory, address);
  return (region && region->inode && !region->is_shared
          && !(region->protection & PROT_WRITE));
}

/* The kernel names a file from our root if it can, which it can under chroot,
   but not in a container.  */
char *
memory_region_path (const struct memory *memory, const struct region *region)
{
  char *inside = xasprintf ("/proc/%d/root%s", memory->tid, region->name);
  struct stat file;
  if (stat (inside, &file) == 0 && file.st_ino == region->inode)
    return inside;
  free (inside);
  return xstrdup (region->name);
}

static bool
starts_with_any (const char *text, const char *const *prefixes)
{
  while (*prefixes && !starts_with (text, *prefixes))
    prefixes++;
  return *prefixes;
}

/* Whether REGION is known to be ordinary memory.  */
static bool
is_plain (const struct memory *memory, const struct region *region)
{
  static const char *const plain[]
      = { "[heap]",          "[stack]",      "[vdso]",
          "[anon:",          "[anon_shmem:", "/dev/shm/",
          "/dev/hugepages/", "/dev/zero",    NULL };
  static const char *const special[]
      = { "/dev/", "/sys/", "/proc/", "/dmabuf", NULL };
  const char *name = region->name;
  if (!*name || starts_with_any (name, plain))
    return true;
  if (*name != '/' || starts_with_any (name, special))
    return false;
  /* Shared memory looks like a deleted file.  */
  if (ends_with (name, " (deleted)"))
    return true;
  AUTO_FREE char *path = memory_region_path (memory, region);
  struct stat file;
  return stat (path, &file) == 0 && S_ISREG (file.st_mode);
}

int
memory_read (struct memory *memory, uint64_t address, void *to, size_t size)
{
  if (!memory_allows (memory, address, size, PROT_READ))
    return 0;
  struct region *region = memory_region_at (memory, address);
  if (region->kind == REGION_UNTESTED)
    region->kind = is_plain (memory, region) ? REGION_PLAIN : REGION_DEVICE;
  return (region->kind == REGION_PLAIN
                  && pread (memory->descriptor, to, size, (off_t)address)
                         == (ssize_t)size
              ? region->protection
              : 0);
}

void
memory_deinit (struct memory *memory)
{
  memory_close (memory);
  arrfree (memory->regions);
  free (memory->listing);
  free (memory->sizes);
}
