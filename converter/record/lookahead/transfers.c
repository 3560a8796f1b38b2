/* What remains of a transfer that a stop has cut short.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/transfers.h"

#include "common/util/base.h"
#include "converter/record/lookahead/proc.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/major.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/xattr.h>

/* No call transfers more.  */
#define MAX_TRANSFER 0x7ffff000

/* That of /dev/urandom.  */
#define LAST_ENDLESS_MINOR 9

/* What a descriptor leads to.  */
enum endpoint
{
  ENDPOINT_FILE = 1 << 0,
  ENDPOINT_PIPE = 1 << 1,
  ENDPOINT_TCP = 1 << 2,
  ENDPOINT_UNIX_STREAM = 1 << 3,
  ENDPOINT_OTHER_SOCKET = 1 << 4,
  ENDPOINT_TERMINAL = 1 << 5,
  ENDPOINT_ENDLESS = 1 << 6, /* Such as /dev/zero and /dev/urandom.  */
  ENDPOINT_OTHER = 1 << 7,

  ENDPOINT_STREAM_SOCKET = ENDPOINT_TCP | ENDPOINT_UNIX_STREAM,
  /* A datagram is sent whole or not at all.  */
  ENDPOINT_SOCKET = ENDPOINT_STREAM_SOCKET | ENDPOINT_OTHER_SOCKET,
  ENDPOINT_STREAM = ENDPOINT_SOCKET | ENDPOINT_PIPE | ENDPOINT_TERMINAL
};

static enum endpoint
classify_socket (const char *path)
{
  char protocol[32] = "";
  getxattr (path, "system.sockprotoname", protocol, sizeof protocol - 1);
  return (strstr (protocol, "TCP")                ? ENDPOINT_TCP
          : strcmp (protocol, "UNIX-STREAM") == 0 ? ENDPOINT_UNIX_STREAM
                                                  : ENDPOINT_OTHER_SOCKET);
}

static enum endpoint
classify_device (dev_t device)
{
  switch (major (device))
    {
    case MEM_MAJOR:
      return minor (device) <= LAST_ENDLESS_MINOR ? ENDPOINT_ENDLESS
                                                  : ENDPOINT_OTHER;
    case TTY_MAJOR:
    case TTYAUX_MAJOR:
    case UNIX98_PTY_SLAVE_MAJOR:
      return ENDPOINT_TERMINAL;
    default:
      return ENDPOINT_OTHER;
    }
}

/* Whether the descriptor in the ARGUMENT of TRACEE's call blocks, and leads to
   one of ENDPOINTS.  */
static bool
leads_to (const struct tracee *tracee, int argument, unsigned endpoints)
{
  int descriptor = (int)tracee->call.arguments[argument];
  AUTO_FREE char *path = xasprintf ("/proc/%d/fd/%d", tracee->tid, descriptor);
  AUTO_FREE char *info = proc_read ("%d/fdinfo/%d", tracee->tid, descriptor);
  struct stat file;
  if (stat (path, &file) != 0 || proc_field (info, "\nflags:", 8) & O_NONBLOCK)
    return false;
  return endpoints
         & (S_ISREG (file.st_mode)    ? ENDPOINT_FILE
            : S_ISFIFO (file.st_mode) ? ENDPOINT_PIPE
            : S_ISSOCK (file.st_mode) ? classify_socket (path)
            : S_ISCHR (file.st_mode)  ? classify_device (file.st_rdev)
                                      : ENDPOINT_OTHER);
}

/* Whether a send with FLAGS blocks, and may be done in parts.  */
static bool
is_plain_send (uint64_t flags)
{
  return !((int)flags & ~(MSG_NOSIGNAL | MSG_MORE | MSG_DONTROUTE));
}

/* Whether TRACEE's call, left alone, goes on until all is transferred, or
   until its input ends.  */
static bool
transfers_all (const struct tracee *tracee)
{
  const uint64_t *arguments = tracee->call.arguments;
  switch (tracee->call.number)
    {
    case SYS_getrandom:
      return true;
    case SYS_pread64:
    case SYS_read:
    case SYS_readv:
      return leads_to (tracee, 0, ENDPOINT_ENDLESS);
    case SYS_write:
    case SYS_writev:
      return leads_to (tracee, 0, ENDPOINT_STREAM | ENDPOINT_ENDLESS);
    case SYS_recvfrom:
      return (int)arguments[3] == MSG_WAITALL
             && leads_to (tracee, 0, ENDPOINT_STREAM_SOCKET);
    case SYS_recvmsg:
      return (int)arguments[2] == MSG_WAITALL
             && leads_to (tracee, 0, ENDPOINT_STREAM_SOCKET);
    case SYS_sendto:
      return is_plain_send (arguments[3])
             && leads_to (tracee, 0, ENDPOINT_SOCKET);
    case SYS_sendmsg:
      return is_plain_send (arguments[2])
             && leads_to (tracee, 0, ENDPOINT_SOCKET);
    case SYS_sendfile:
      return (leads_to (tracee, 0, ENDPOINT_SOCKET | ENDPOINT_FILE)
              && leads_to (tracee, 1, ENDPOINT_FILE));
    case SYS_copy_file_range:
      return leads_to (tracee, 0, ENDPOINT_FILE);
    case SYS_splice:
      return leads_to (tracee, 2, ENDPOINT_SOCKET | ENDPOINT_FILE);
    default:
      return false;
    }
}

/* Make *CALL, whose argument SIZE is a number of bytes, ask for those that it
   has not transferred.  Return whether there are any.  */
static bool
reduce_size (struct system_call *call, int size)
{
  int64_t left
      = (int64_t)MIN (call->arguments[size], MAX_TRANSFER) - call->result;
  call->arguments[size] = left;
  return left > 0;
}

/* Likewise, for one that has an address before that.  */
static bool
advance_buffer (struct system_call *call, int size)
{
  call->arguments[size - 1] += call->result;
  return reduce_size (call, size);
}

/* A list of buffers in the program.  */
struct buffer_list
{
  uint64_t address, n;
};

/* Make LISTS[0], the buffers of TRACEE's call, into what is left of the one at
   which that has stopped, and LISTS[1] into those after it.  So the stack need
   not hold a copy of them all.  Return whether any are left.  */
static bool
split_buffers (struct tracee *tracee, struct buffer_list lists[2],
               struct continuation *rest)
{
  struct iovec buffers[IOV_MAX];
  size_t i = 0, n = lists[0].n, done = tracee->call.result;
  if (n > IOV_MAX || done >= MAX_TRANSFER
      || !memory_read (tracee->memory, lists[0].address, buffers,
                       n * sizeof *buffers))
    return false;
  for (; i < n && done >= buffers[i].iov_len; i++)
    done -= buffers[i].iov_len;
  if (i == n || !transfers_all (tracee))
    return false;
  struct iovec left = { (void *)((uintptr_t)buffers[i].iov_base + done),
                        buffers[i].iov_len - done };
  lists[1] = (struct buffer_list){ lists[0].address + (i + 1) * sizeof left,
                                   n - i - 1 };
  lists[0]
      = (struct buffer_list){ trampoline_push (tracee, &left, sizeof left),
                              1 };
  rest->expected = lists[1].n ? left.iov_len : 0;
  return lists[0].address;
}

static bool
find_rest_of_vector (struct tracee *tracee, struct continuation *rest)
{
  uint64_t *arguments = rest->call.arguments;
  struct buffer_list lists[2] = { { arguments[1], arguments[2] } };
  if (!split_buffers (tracee, lists, rest))
    return false;
  arguments[1] = lists[0].address;
  arguments[2] = lists[0].n;
  rest->next[0] = lists[1].address;
  rest->next[1] = lists[1].n;
  return true;
}

static uint64_t
push_message (struct tracee *tracee, struct buffer_list list)
{
  struct msghdr message
      = { .msg_iov = (void *)(uintptr_t)list.address, .msg_iovlen = list.n };
  return trampoline_push (tracee, &message, sizeof message);
}

/* Descriptors are sent with the first bytes.  Other control data may be about
   them all, or end a receive early.  */
static bool
find_rest_of_message (struct tracee *tracee, struct continuation *rest)
{
  uint64_t *arguments = rest->call.arguments;
  struct msghdr message;
  if (!memory_read (tracee->memory, arguments[1], &message, sizeof message)
      || (rest->call.number == SYS_recvmsg
              ? message.msg_control != NULL
              : message.msg_controllen
                    && !leads_to (tracee, 0, ENDPOINT_UNIX_STREAM)))
    return false;
  struct buffer_list lists[2]
      = { { (uintptr_t)message.msg_iov, message.msg_iovlen } };
  if (!split_buffers (tracee, lists, rest))
    return false;
  arguments[1] = push_message (tracee, lists[0]);
  rest->next[0] = push_message (tracee, lists[1]);
  rest->next[1] = arguments[2];
  return arguments[1] && rest->next[0];
}

bool
transfer_find_rest (struct tracee *tracee, struct continuation *rest)
{
  struct system_call *call = &rest->call;
  *rest = (struct continuation){ .call = tracee->call };
  switch (call->number)
    {
    case SYS_getrandom:
      return advance_buffer (call, 1) && transfers_all (tracee);
    case SYS_pread64:
    case SYS_read:
    case SYS_recvfrom:
    case SYS_sendto:
    case SYS_write:
      return advance_buffer (call, 2) && transfers_all (tracee);
    case SYS_readv:
    case SYS_writev:
      return find_rest_of_vector (tracee, rest);
    case SYS_recvmsg:
    case SYS_sendmsg:
      return find_rest_of_message (tracee, rest);
    case SYS_sendfile:
      return reduce_size (call, 3) && transfers_all (tracee);
    case SYS_splice:
      /* It ends when the pipe is empty.  */
      call->arguments[5] |= SPLICE_F_NONBLOCK;
      __attribute__ ((fallthrough));
    case SYS_copy_file_range:
      return reduce_size (call, 4) && transfers_all (tracee);
    default:
      return false;
    }
}
