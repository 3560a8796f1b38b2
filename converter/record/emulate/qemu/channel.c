/* The stream of records from one emulated process.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/qemu/channel.h"

#include "common/util/base.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

static const char *inbox;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char datagram[DATAGRAM_SIZE];
static size_t used;

/* The program owns the descriptor table, so keep nothing open in it.  Sending
   fails when a process outlives the recording, which must not disturb it.  */
static void
send_datagram (void)
{
  if (used == 0)
    return;
  int directory = open (inbox, O_PATH | O_CLOEXEC);
  struct sockaddr_un address = inbox_address (directory);
  int descriptor = socket (AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (descriptor >= 0)
    {
      TEMP_FAILURE_RETRY (sendto (descriptor, datagram, used, MSG_NOSIGNAL,
                                  &address, sizeof address));
      close (descriptor);
    }
  if (directory >= 0)
    close (directory);
  used = 0;
}

/* Keep a child from sending its parent's records again.  */
static void
lock_and_send (void)
{
  pthread_mutex_lock (&lock);
  send_datagram ();
}

static void
unlock (void)
{
  pthread_mutex_unlock (&lock);
}

void
channel_init (const char *directory)
{
  inbox = directory;
  pthread_atfork (lock_and_send, unlock, unlock);
}

void
channel_put (const struct perf_event_header *header)
{
  pthread_mutex_lock (&lock);
  if (header->size > sizeof datagram - used)
    send_datagram ();
  memcpy (datagram + used, header, header->size);
  used += header->size;
  unlock ();
}

void
channel_flush (void)
{
  lock_and_send ();
  unlock ();
}
