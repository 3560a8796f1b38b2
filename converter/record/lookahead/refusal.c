/* Why ptrace is refused.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/refusal.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/record/lookahead/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Return an error if Yama's setting is STRICT or more.  */
static struct error *
blame_yama (uint64_t strict)
{
  AUTO_FREE char *text = proc_read ("sys/kernel/yama/ptrace_scope");
  uint64_t scope = proc_field (text, "", 10);
  if (scope < strict)
    return NULL;
  if (scope > 2)
    return error_new ("ptrace is refused by Yama, since "
                      "kernel.yama.ptrace_scope is %" PRIu64
                      "; lower it in /etc/sysctl.d and restart the machine",
                      scope);
  return error_new ("ptrace is refused by Yama, since "
                    "kernel.yama.ptrace_scope is %" PRIu64 "; record as root, "
                    "or run 'sysctl kernel.yama.ptrace_scope=%" PRIu64 "'",
                    scope, strict - 1);
}

static struct error *
blame_security_module (void)
{
  return error_new ("ptrace is refused, probably by SELinux or AppArmor; see "
                    "the audit log");
}

/* Try it in a process of its own, which a seccomp filter may kill.  */
static bool
can_trace_a_child (void)
{
  /* If our parent left this ignored, there would be no status to wait for.  */
  signal (SIGCHLD, SIG_DFL);
  pid_t tracer = fork ();
  if (tracer == 0)
    {
      int ends[2];
      pid_t child = pipe (ends) == 0 ? fork () : -1;
      if (child == 0)
        _exit (close (ends[1]) || read (ends[0], ends, 1));
      bool seized = child > 0 && ptrace (PTRACE_SEIZE, child, NULL, NULL) == 0;
      if (child > 0 && kill (child, SIGKILL) == 0)
        waitpid (child, NULL, 0);
      _exit (!seized);
    }
  int status;
  return tracer > 0 && waitpid (tracer, &status, 0) == tracer && status == 0;
}

struct error *
refusal_for_commands (void)
{
  AUTO_FREE char *children
      = proc_read ("%d/task/%d/children", getpid (), gettid ());
  if (!children)
    return error_new ("/proc does not list the children of processes; mount "
                      "it, or use a kernel with CONFIG_PROC_CHILDREN");
  if (can_trace_a_child ())
    return NULL;
  AUTO_FREE char *status = proc_read ("self/status");
  if (proc_field (status, "\nTracerPid:", 10))
    return error_new ("ptrace is refused, since a debugger traces what we "
                      "start; record outside it");
  struct error *err = blame_yama (2);
  if (!err && proc_field (status, "\nSeccomp:", 10) == SECCOMP_MODE_FILTER)
    err = error_new ("ptrace is refused by a seccomp filter; give the "
                     "container or service a profile that allows ptrace");
  return err ? err : blame_security_module ();
}

struct error *
refusal_for_process (pid_t pid)
{
  AUTO_FREE char *status = proc_read ("%d/status", pid);
  uint64_t tracer = proc_field (status, "\nTracerPid:", 10);
  if (tracer && tracer != (uint64_t)getpid ())
    return error_new ("ptrace is refused, since process %d has a debugger "
                      "already; detach that",
                      pid);

  /* Opening this takes the same permission.  A process that is ending has no
     memory, and no owner of it.  */
  AUTO_FREE char *path = xasprintf ("/proc/%d/mem", pid);
  int memory = open (path, O_RDONLY | O_CLOEXEC);
  if (memory >= 0)
    close (memory);
  struct stat file;
  if (memory >= 0 || (errno != EACCES && errno != EPERM)
      || stat (path, &file) != 0)
    return NULL;
  AUTO_FREE char *sizes = proc_read ("%d/statm", pid);
  if (!proc_field (sizes, "", 10))
    return NULL;

  if (proc_field (status, "\nUid:", 10) != getuid ())
    return error_new ("ptrace is refused, since process %d is another user's; "
                      "record as that user, or with CAP_SYS_PTRACE",
                      pid);
  if (file.st_uid != getuid ())
    return error_new (
        "ptrace is refused, since process %d is not dumpable, "
        "as after set-user-ID or PR_SET_DUMPABLE; record as root",
        pid);
  struct error *err = blame_yama (1);
  return err ? err : blame_security_module ();
}
