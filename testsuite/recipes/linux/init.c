/* The only program of the emulated machine: a workload of system calls.
   SPDX-License-Identifier: GPL-3.0-or-later

   ROUNDS and SEED in the environment, and so on the kernel's command line, say
   how many it makes and which.  It prints a checksum of what they gave.  */

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE 4096L

static char buffer[2 * PAGE];
static unsigned long checksum;
static volatile sig_atomic_t signals;

#define MUST(call) must ((long)(call), #call)

static long
must (long result, const char *call)
{
  if (result == -1)
    err (EXIT_FAILURE, "%s", call);
  return result;
}

static void
note (long value)
{
  checksum = checksum * 31 + value;
}

static void
load_module (const char *path)
{
  MUST (syscall (SYS_finit_module, MUST (open (path, O_RDONLY)), "", 0));
}

/* Files go through overlayfs, which is a module and needs another.  */
static void
mount_files (void)
{
  load_module ("/exportfs.ko");
  load_module ("/overlay.ko");
  MUST (mkdir ("/t", 0755));
  MUST (mount ("none", "/t", "tmpfs", 0, NULL));
  MUST (chdir ("/t"));
  for (const char *name = "luwm"; *name; name++)
    MUST (mkdir ((char[]){ *name, 0 }, 0755));
  MUST (mount ("none", "m", "overlay", 0, "lowerdir=l,upperdir=u,workdir=w"));
  MUST (mkdir ("m/folder", 0755));
}

static void
use_file (void)
{
  char name[32];
  snprintf (name, sizeof name, "/t/m/folder/%ld", random () % 64);
  int file = MUST (open (name, O_RDWR | O_CREAT, 0644));
  note (MUST (write (file, buffer, random () % sizeof buffer)));
  note (MUST (pread (file, buffer, sizeof buffer, 0)));
  MUST (close (file));
  struct stat status;
  MUST (stat (name, &status));
  note (status.st_size);
  if (random () % 8 == 0)
    MUST (unlink (name));
}

static void
use_pipe (const int *ends)
{
  MUST (write (ends[1], buffer, 1 + random () % 512));
  note (MUST (poll (&(struct pollfd){ ends[0], POLLIN, 0 }, 1, 0)));
  note (MUST (read (ends[0], buffer, sizeof buffer)));
}

static void
use_memory (void)
{
  long size = (1 + random () % 4) * PAGE;
  char *pages = mmap (NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MUST (pages);
  for (long at = 0; at < size; at += PAGE)
    pages[at] = 1;
  MUST (munmap (pages, size));
}

static void
count_signal (int number __attribute__ ((unused)))
{
  signals++;
}

static void
use_child (void)
{
  if (MUST (fork ()) == 0)
    _exit (signals % 100);
  int status;
  MUST (wait (&status));
  note (status);
}

static long
setting (const char *name)
{
  const char *value = getenv (name);
  return value ? strtol (value, NULL, 10) : 0;
}

int
main (void)
{
  int ends[2];
  MUST (pipe (ends));
  mount_files ();
  signal (SIGUSR1, count_signal);
  srandom (setting ("SEED"));
  for (long round = setting ("ROUNDS"); round > 0; round--)
    {
      use_file ();
      use_pipe (ends);
      if (random () % 2 == 0)
        use_memory ();
      if (random () % 4 == 0)
        MUST (raise (SIGUSR1));
      if (random () % 64 == 0)
        use_child ();
    }
  printf ("checksum %lx\n", checksum);
  fflush (stdout);
  /* Let the console drain.  */
  sleep (1);
  return reboot (RB_AUTOBOOT);
}
