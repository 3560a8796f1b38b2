/* Giving up all that the engine does not need.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/sandbox.h"

#include "converter/record/lookahead/protocol.h"

#include <errno.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NOBODY 65534

/* In a container, even root may be unable to become another user.  */
static bool
is_done_or_forbidden (int result)
{
  return result == 0 || errno == EPERM || errno == EINVAL;
}

static bool
drop_privileges (void)
{
  struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
  struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };
  return (is_done_or_forbidden (setgroups (0, NULL))
          && is_done_or_forbidden (setresgid (NOBODY, NOBODY, NOBODY))
          && is_done_or_forbidden (setresuid (NOBODY, NOBODY, NOBODY))
          && syscall (SYS_capset, &header, none) == 0
          && prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
}

#define LOAD(field)                                                           \
  BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, field))
#define SKIP(value, if_equal, otherwise)                                      \
  BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, value, if_equal, otherwise)

/* The kernel's strict mode would do, but containers cannot enter it.  */
static bool
forbid_system_calls (void)
{
  struct sock_filter rules[] = {
    LOAD (arch),
    SKIP (CPU_AUDIT_ARCH, 0, 7),
    LOAD (nr),
    SKIP (SYS_exit_group, 4, 0),
    SKIP (SYS_read, 1, 0),
    SKIP (SYS_write, 0, 3),
    LOAD (args[0]),
    SKIP (CHANNEL_DESCRIPTOR, 0, 1),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
  };
  struct sock_fprog program = { sizeof rules / sizeof *rules, rules };
  return prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

bool
sandbox_enter (void)
{
  closefrom (CHANNEL_DESCRIPTOR + 1);
  /* A core file would hold the program's data.  */
  return (chdir ("/") == 0 && drop_privileges ()
          && prctl (PR_SET_DUMPABLE, 0) == 0
          && prctl (PR_SET_PDEATHSIG, SIGKILL) == 0 && forbid_system_calls ());
}
