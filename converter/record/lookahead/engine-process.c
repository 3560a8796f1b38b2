/* The recorder's side of the engine.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The engine runs instructions that the program chose, so nothing that it
   writes is used before it has been copied and checked.  */

#include "converter/record/lookahead/engine-process.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/record/lookahead/affinity.h"
#include "converter/record/lookahead/clock.h"
#include "converter/record/lookahead/path-copy.h"
#include "converter/record/lookahead/vdso.h"
#include "converter/util/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define START_TIMEOUT (30 * SECOND)
#define HANG_TIMEOUT SECOND
#define POLL_TIME MILLISECOND

/* How many pages are copied unasked: before a pause, and at its start.  */
#define MAX_CONSTANT_PAGES 96
#define MAX_VARIABLE_PAGES 48

/* A page that fewer recent paths used is not worth its part of a pause.  */
#define MIN_VARIABLE_USES 3

/* What receive returns in place of a message.  */
enum
{
  LATE = -1,
  DEAD = -2
};

static int
receive (const struct engine *engine, int64_t deadline)
{
  struct mailbox *mailbox = &engine->exchange->to_recorder;
  int64_t end = MIN (deadline, clock_now () + POLL_TIME);
  while (mailbox_is_open (mailbox) && clock_now () < end)
    continue;
  uint8_t byte = mailbox_close (mailbox);
  if (byte)
    return byte;
  struct pollfd event = { .fd = engine->channel, .events = POLLIN };
  struct timespec timeout = time_until (deadline);
  if (ppoll (&event, 1, &timeout, NULL) <= 0)
    return LATE;
  return recv (engine->channel, &byte, 1, MSG_DONTWAIT) == 1 ? byte : DEAD;
}

static void
send_message (const struct engine *engine, enum message message)
{
  uint8_t byte = message;
  if (engine->runs_beside && message != MESSAGE_STOP)
    mailbox_open (&engine->exchange->to_recorder);
  if (!mailbox_put (&engine->exchange->to_engine, byte))
    send (engine->channel, &byte, 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

/* Return a descriptor of the new exchange, or -1.  */
static int
make_exchange (struct engine *engine)
{
  int file = memfd_create ("afdo-lookahead", MFD_CLOEXEC);
  void *mapped = MAP_FAILED;
  if (file >= 0 && ftruncate (file, sizeof *engine->exchange) == 0)
    mapped = mmap (NULL, sizeof *engine->exchange, PROT_READ | PROT_WRITE,
                   MAP_SHARED | MAP_POPULATE, file, 0);
  if (mapped == MAP_FAILED)
    {
      close (file);
      return -1;
    }
  engine->exchange = mapped;
  return file;
}

/* Return 0 or an errno.  In a group of its own, the engine gets no signals
   from the terminal.  */
static int
spawn (struct engine *engine, char *program, int channel, int exchange)
{
  posix_spawnattr_t attributes;
  posix_spawnattr_init (&attributes);
  posix_spawnattr_setflags (&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  posix_spawn_file_actions_adddup2 (&actions, channel, CHANNEL_DESCRIPTOR);
  posix_spawn_file_actions_adddup2 (&actions, exchange, EXCHANGE_DESCRIPTOR);
  int cause = posix_spawn (&engine->pid, program, &actions, &attributes,
                           (char *[]){ program, NULL }, (char *[]){ NULL });
  posix_spawn_file_actions_destroy (&actions);
  posix_spawnattr_destroy (&attributes);
  return cause;
}

/* End the engine's process, and return its status from waitpid.  */
static int
end_process (struct engine *engine)
{
  int status = 0;
  if (engine->pid > 0 && kill (engine->pid, SIGKILL) == 0)
    waitpid (engine->pid, &status, 0);
  else if (engine->pid > 0)
    waitpid (engine->pid, &status, WNOHANG);
  engine->pid = 0;
  return status;
}

/* Return 0 or an errno.  */
static int
launch (struct engine *engine, char *program)
{
  int ends[2];
  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return errno;
  engine->channel = ends[0];
  int exchange = make_exchange (engine);
  int cause
      = exchange < 0 ? errno : spawn (engine, program, ends[1], exchange);
  close (exchange);
  close (ends[1]);
  if (cause || receive (engine, clock_now () + START_TIMEOUT) == MESSAGE_DONE)
    return cause;
  int status = end_process (engine);
  return WIFEXITED (status) && status ? WEXITSTATUS (status) : EPROTO;
}

static const char *
remedy_for (int cause)
{
  switch (cause)
    {
    case ENOENT:
      return "reinstall gcc-afdo";
    case EFBIG:
      return "its shared memory counts towards 'ulimit -f', so raise that";
    default:
      return "it needs seccomp filters, and memory that can be both written "
             "and executed";
    }
}

struct error *
engine_start (struct engine *engine, const char *part)
{
  if (engine->pid)
    return NULL;
  AUTO_FREE char *program = program_own_part (part);
  int cause = launch (engine, program);
  if (!cause)
    return NULL;
  engine_deinit (engine);
  return error_new ("%s: cannot start: %s; %s", program, strerror (cause),
                    remedy_for (cause));
}

static void
add_page (struct engine *engine, struct memory *memory, uint64_t address)
{
  uint32_t i = engine->n_pages++;
  struct exchange *exchange = engine->exchange;
  uint8_t *copy = exchange->contents[i];
  engine->pages[i] = address;
  exchange->pages[i] = (struct page_entry){
    .address = address,
    .protection = (vdso_read_page (memory, address, copy)
                       ? PROT_READ
                       : memory_read (memory, address, copy, COPY_PAGE_SIZE))
  };
  __atomic_store_n (&exchange->n_pages, engine->n_pages, __ATOMIC_RELEASE);
}

/* Add the likely pages of HISTORY that are CONSTANT, or not.
   Take those first that more paths have used.  */
static void
add_likely_pages (struct engine *engine, struct memory *memory,
                  const struct page_use *history, bool constant)
{
  uint32_t end
      = engine->n_pages + (constant ? MAX_CONSTANT_PAGES : MAX_VARIABLE_PAGES);
  int fewest = constant ? 1 : MIN_VARIABLE_USES;
  for (int uses = PAGE_HISTORY_LENGTH; uses >= fewest; uses--)
    ARRAY_FOR_EACH (use, history)
      if (page_n_uses (use) == uses && engine->n_pages < end
          && memory_is_constant (memory, use->address) == constant)
        add_page (engine, memory, use->address);
}

void
engine_prepare (struct engine *engine, struct memory *memory,
                const struct page_use *history)
{
  engine->exchange->n_pages = engine->n_pages = 0;
  engine->prepared_pid = memory->pid;
  engine->prepared_hash = memory->code_hash;
  add_likely_pages (engine, memory, history, true);
}

/* A wake-up takes far longer than copying a page, above all from another
   processor.  So the engine either runs BESIDE us, and both poll, or takes
   turns with us on our processor.  Return whether it runs beside us.  */
static bool
place_engine (const struct engine *engine, struct affinity *affinity,
              bool beside)
{
  if (!affinity_init (affinity))
    return false;
  int processor = sched_getcpu ();
  affinity_bind (affinity, processor);
  if (beside && affinity_keep_off (affinity, engine->pid, processor))
    return true;
  bind_to_processor (engine->pid, processor);
  return false;
}

static void
serve_pages (struct engine *engine, const struct engine_request *request)
{
  int message;
  while ((message = receive (engine, request->deadline)) == MESSAGE_NEED_PAGE)
    {
      if (engine->n_pages == MAX_PAGES || clock_now () > request->deadline)
        {
          send_message (engine, MESSAGE_STOP);
          return;
        }
      uint64_t address = *(volatile uint64_t *)&engine->exchange->wanted_page;
      add_page (engine, request->memory, address & -COPY_PAGE_SIZE);
      send_message (engine, MESSAGE_PAGE_ADDED);
    }
  engine->is_busy = message != MESSAGE_DONE;
}

void
engine_follow (struct engine *engine, const struct engine_request *request)
{
  struct exchange *exchange = engine->exchange;
  exchange->registers = *request->registers;
  exchange->pid = request->memory->pid;
  exchange->budget = request->budget;
  exchange->latencies = request->latencies;
  exchange->vdso = vdso_span (request->memory);
  exchange->block_functions = request->block_functions
                                  ? *request->block_functions
                                  : (struct block_functions){ 0 };
  if (engine->prepared_pid != request->memory->pid
      || engine->prepared_hash != request->memory->code_hash)
    engine_prepare (engine, request->memory, request->history);
  engine->prepared_pid = 0;

  SCOPED (affinity) affinity = { 0 };
  exchange->engine_polls = engine->runs_beside
      = place_engine (engine, &affinity, request->has_spare_processor);
  engine->is_busy = true;
  if (engine->runs_beside)
    send_message (engine, MESSAGE_FOLLOW);
  add_likely_pages (engine, request->memory, request->history, false);
  if (!engine->runs_beside)
    send_message (engine, MESSAGE_FOLLOW);
  serve_pages (engine, request);
}

static bool
await_end (struct engine *engine)
{
  int64_t deadline = clock_now () + HANG_TIMEOUT;
  int message = receive (engine, deadline);
  if (message == MESSAGE_NEED_PAGE)
    {
      send_message (engine, MESSAGE_STOP);
      message = receive (engine, deadline);
    }
  return message == MESSAGE_DONE;
}

bool
engine_take_path (struct engine *engine, const struct memory *memory,
                  struct branch_path *path)
{
  if ((!engine->is_busy || await_end (engine))
      && path_copy (path, &engine->exchange->path, memory))
    return true;
  engine_deinit (engine);
  return false;
}

uint64_t *
engine_used_pages (const struct engine *engine)
{
  uint64_t *pages = NULL;
  for (uint32_t i = 0; i < engine->n_pages; i++)
    if (engine->exchange->pages[i].used)
      arrput (pages, engine->pages[i]);
  return pages;
}

int64_t
engine_processor_time (const struct engine *engine)
{
  clockid_t clock;
  return clock_getcpuclockid (engine->pid, &clock) == 0 ? clock_read (clock)
                                                        : 0;
}

void
engine_deinit (struct engine *engine)
{
  if (engine->channel > 0)
    close (engine->channel);
  end_process (engine);
  if (engine->exchange)
    munmap (engine->exchange, sizeof *engine->exchange);
  *engine = (struct engine){ 0 };
}
