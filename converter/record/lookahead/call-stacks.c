/* Call stacks, from the unwind tables of the program.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/call-stacks.h"

#include "common/util/base.h"

#include <sys/mman.h>
#include <sys/param.h>

/* libdw sees one process with one thread, whichever is being unwound.  */
#define ONLY_ID 1

void
stack_reader_copy (struct stack_reader *reader, struct memory *memory,
                   const struct cpu_registers *registers)
{
  /* An epilogue's tables may still find a register that it has popped.  */
  uint64_t start = cpu_stack_pointer (registers) - CPU_RED_ZONE;
  const struct region *region = memory_region_at (memory, start);
  reader->registers = registers;
  reader->size = region ? MIN (region->end - start, sizeof reader->copy) : 0;
  if (!memory_read (memory, start, reader->copy, reader->size))
    reader->size = 0;
}

static pid_t
next_thread (Dwfl *dwfl __attribute__ ((unused)), void *reader, void **thread)
{
  bool is_first = !*thread;
  *thread = reader;
  return is_first ? ONLY_ID : 0;
}

static bool
read_word (Dwfl *dwfl __attribute__ ((unused)), Dwarf_Addr address,
           Dwarf_Word *word, void *data)
{
  const struct stack_reader *reader = data;
  uint64_t offset
      = address - (cpu_stack_pointer (reader->registers) - CPU_RED_ZONE);
  if (offset > reader->size || reader->size - offset < sizeof *word)
    return false;
  memcpy (word, reader->copy + offset, sizeof *word);
  /* libdw would take the signature of a return address for part of it.  */
  *word = cpu_code_address (*word);
  return true;
}

static bool
set_registers (Dwfl_Thread *thread, void *data)
{
  const struct stack_reader *reader = data;
  uint64_t values[MAX_DWARF_REGISTERS];
  size_t n = cpu_dwarf_registers (reader->registers, values);
  dwfl_thread_state_register_pc (thread,
                                 cpu_program_counter (reader->registers));
  return dwfl_thread_state_registers (thread, 0, n, values);
}

/* The program's own tables do, and a search might go to the network.  */
static int
find_no_debug_info (Dwfl_Module *module, void **data, const char *name,
                    Dwarf_Addr base, const char *file, const char *link,
                    GElf_Word checksum, char **found)
{
  (void)module, (void)data, (void)name, (void)base, (void)file, (void)link;
  (void)checksum, (void)found;
  return -1;
}

static void
report_region (Dwfl *dwfl, const struct memory *memory,
               const struct region *region, struct images *images)
{
  AUTO_FREE char *path = memory_region_path (memory, region);
  const struct image *image = images_find (images, path, region->inode);
  if (image && image->is_native)
    dwfl_report_elf (dwfl, region->name, path, -1,
                     region->start - region->offset - image->code_shift, true);
}

static Dwfl *
read_tables (struct stack_reader *reader, const struct memory *memory,
             struct images *images)
{
  static const Dwfl_Callbacks files = { .find_debuginfo = find_no_debug_info };
  static const Dwfl_Thread_Callbacks threads
      = { .next_thread = next_thread,
          .memory_read = read_word,
          .set_initial_registers = set_registers };
  Dwfl *dwfl = dwfl_begin (&files);
  if (!dwfl)
    return NULL;
  ARRAY_FOR_EACH (region, memory->regions)
    if (region->protection & PROT_EXEC && region->inode)
      report_region (dwfl, memory, region, images);
  dwfl_report_end (dwfl, NULL, NULL);
  dwfl_attach_state (dwfl, NULL, ONLY_ID, &threads, reader);
  return dwfl;
}

struct unwinding
{
  const struct memory *memory;
  uint64_t *addresses; /* An stb array, outermost first.  */
};

/* What is no address of code may be the program's data.  */
static int
add_frame (Dwfl_Frame *frame, void *data)
{
  struct unwinding *unwinding = data;
  Dwarf_Addr address;
  if (!dwfl_frame_pc (frame, &address, NULL)
      || !memory_allows (unwinding->memory, address, 1, PROT_EXEC)
      || arrlen (unwinding->addresses) > MAX_CALLERS)
    return DWARF_CB_ABORT;
  arrins (unwinding->addresses, 0, address);
  return DWARF_CB_OK;
}

uint64_t *
stack_reader_unwind (struct stack_reader *reader, const struct memory *memory,
                     struct images *images)
{
  struct code_tables *tables
      = &reader->tables[memory->code_hash % ARRAY_SIZE (reader->tables)];
  if (!tables->dwfl || tables->code_hash != memory->code_hash)
    {
      dwfl_end (tables->dwfl);
      *tables = (struct code_tables){ read_tables (reader, memory, images),
                                      memory->code_hash };
    }
  struct unwinding unwinding = { .memory = memory };
  if (tables->dwfl)
    dwfl_getthread_frames (tables->dwfl, ONLY_ID, add_frame, &unwinding);
  /* The innermost is where the thread is.  */
  if (unwinding.addresses)
    (void)arrpop (unwinding.addresses);
  return unwinding.addresses;
}

void
stack_reader_deinit (struct stack_reader *reader)
{
  for (size_t i = 0; i < ARRAY_SIZE (reader->tables); i++)
    dwfl_end (reader->tables[i].dwfl);
}

void
callers_follow (uint64_t **callers, const struct path_branch *branch)
{
  if (branch->kind == BRANCH_CALL)
    arrput (*callers, branch->from + branch->length);
  /* After longjmp, a return passes over the frames that were left.  */
  else if (branch->kind == BRANCH_RETURN)
    while (arrlen (*callers) > 0 && arrpop (*callers) != branch->to)
      ;
}
