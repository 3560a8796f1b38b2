/* Parsing a line of "perf script" that shows a mapping or a task.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/script/sample-line.h"

#include "converter/input/text-words.h"

#include <sys/sysmacros.h>

#define RECORD_PREFIX "PERF_RECORD_"

const char *
script_record_name (const char *text)
{
  const char *prefix = strstr (text, RECORD_PREFIX);
  return prefix ? prefix + strlen (RECORD_PREFIX) : NULL;
}

static bool
take_pid (const char **text, uint32_t *pid)
{
  uint64_t number = KERNEL_PID;
  bool found = take_text (text, "-1") || take_decimal (text, &number);
  *pid = number;
  return found;
}

/* Step *TEXT past the next MARK and the blanks after it.  */
static bool
take_through (const char **text, const char *mark)
{
  const char *found = strstr (*text, mark);
  if (found)
    *text = skip_blanks (found + strlen (mark));
  return found;
}

/* Read "MAJOR:MINOR INODE GENERATION", if TEXT starts with that.  */
static struct file_version
parse_version (const char *text)
{
  uint64_t major, minor, inode, generation;
  if (take_hex (&text, &major) && take_text (&text, ":")
      && take_hex (&text, &minor) && take_text (&text, " ")
      && take_decimal (&text, &inode) && take_text (&text, " ")
      && take_decimal (&text, &generation))
    return (struct file_version){ makedev (major, minor), inode, generation };
  return (struct file_version){ 0 };
}

/* Apply "PID/TID: [START(SIZE) @ OFFSET IDENTITY]: PROTECTION PATH".  */
static bool
apply_mmap (const char *text, struct collector *collector)
{
  struct mmap_event event = { 0 };
  text = skip_blanks (text + strcspn (text, " \t"));
  if (!(take_pid (&text, &event.pid) && take_through (&text, "[")
        && take_hex (&text, &event.start) && take_text (&text, "(")
        && take_hex (&text, &event.size) && take_through (&text, "@")
        && take_hex (&text, &event.offset)))
    return false;
  text = skip_blanks (text);
  event.version = parse_version (text);
  size_t id_length = take_text (&text, "<") ? strspn (text, HEX_DIGITS) : 0;
  AUTO_FREE char *build_id
      = strspn (text, "0") < id_length ? xstrndup (text, id_length) : NULL;
  if (!take_through (&text, "]:"))
    return false;

  size_t protection_length = strcspn (text, " \t");
  event.path = skip_blanks (text + protection_length);
  event.build_id = build_id;
  if (memchr (text, 'x', protection_length) || event.pid == KERNEL_PID)
    collector_map (collector, &event);
  return *event.path;
}

/* Apply "FORK(PID:TID):(PARENT:TID)", or the same for EXIT.  */
static bool
apply_task (const char *text, struct collector *collector)
{
  bool is_exit = starts_with (text, "EXIT");
  uint32_t pid, parent;
  if (!(take_through (&text, "(") && take_pid (&text, &pid)
        && take_through (&text, "(") && take_pid (&text, &parent)))
    return false;
  if (is_exit)
    address_spaces_exit (&collector->spaces, pid);
  else
    address_spaces_fork (&collector->spaces, pid, parent);
  return true;
}

/* Apply ": NAME:PID/TID".  */
static bool
apply_exec (const char *text, struct collector *collector)
{
  uint32_t pid;
  text = strrchr (text, ':') + 1;
  if (!take_pid (&text, &pid))
    return false;
  address_spaces_clear (&collector->spaces, pid);
  return true;
}

bool
script_record_apply (const char *record, struct collector *collector)
{
  if (starts_with (record, "MMAP"))
    return apply_mmap (record, collector);
  if (starts_with (record, "FORK") || starts_with (record, "EXIT"))
    return apply_task (record, collector);
  if (starts_with (record, "COMM exec:"))
    return apply_exec (record, collector);
  return true;
}
