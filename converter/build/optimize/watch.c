/* Seeing which files a shell command opens.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* inotify needs no privilege, sees static programs too, and leaves the command
   as it is.  A process of its own empties the queue, which is short.  */

#include "converter/build/optimize/watch.h"

#include "common/util/base.h"
#include "common/util/map.h"
#include "converter/util/cleanup.h"
#include "converter/util/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>
#include <wordexp.h>

/* A user's programs share a limited number of watches.  */
#define MAX_DIRECTORIES 30000

/* No more of a script is searched for paths.  */
#define MAX_SCRIPT_BYTES 16384

/* What parts the paths in a command, as in "prog --in=a,b <c".  */
#define SEPARATORS " \t\n;&|<>()'\"`=,:"

/* A command names these as places to install in, as with --prefix=/usr.  */
#define SYSTEM_DIRECTORIES                                                    \
  "/?(etc|opt|var|usr?(/local)?(/@(bin|include|lib?(64)|share)))"

/* The listener writes null-terminated entries: one of these, and a path.  */
enum event_kind
{
  EVENT_OPENED = 'o',
  EVENT_LISTED = 'l',
  EVENT_NEW_DIRECTORY = 'd',
  EVENT_LOST = '!',
  EVENT_END = '.'
};

bool
watch_concerns (const char *path, const char *const *ignored)
{
  ARRAY_FOR_EACH (directory, ignored)
    if (directory_holds (*directory, path))
      return false;
  return strcmp (lbasename (path), ".git") != 0;
}

/* Add the file or directory that PATH leads to, unless it is seen already.  */
static void
add_root (struct watch *watch, const char *path)
{
  AUTO_FREE char *real = realpath (path, NULL);
  if (!real || fnmatch (SYSTEM_DIRECTORIES, real, FNM_EXTMATCH) == 0)
    return;
  ARRAY_FOR_EACH (root, watch->roots)
    if (directory_holds (*root, real))
      return;
  struct stat status;
  if (stat (real, &status) == 0 && S_ISDIR (status.st_mode))
    arrput (watch->roots, xstrdup (real));
  else
    arrput (watch->opened, xstrdup (real));
}

/* Call ADD for each word of the shell's TEXT that may be a path.  */
static void
for_each_word (struct watch *watch, const char *text,
               void (*add) (struct watch *, const char *))
{
  char **quoted = buildargv (text);
  for (char **word = quoted; *word; word++)
    add (watch, *word);
  freeargv (quoted);
  AUTO_FREE char *copy = xstrdup (text);
  for (char *rest = copy; rest;)
    {
      const char *word = strsep (&rest, SEPARATORS);
      wordexp_t words;
      /* The library would print the message of "${NAME?MESSAGE}".  */
      if (fnmatch ("*${*[?]*", word, 0) == 0
          || wordexp (word, &words, WRDE_NOCMD) != 0)
        continue;
      for (size_t i = 0; i < words.we_wordc; i++)
        add (watch, words.we_wordv[i]);
      wordfree (&words);
    }
}

static bool
is_regular (const char *path)
{
  struct stat status;
  return stat (path, &status) == 0 && S_ISREG (status.st_mode);
}

/* A script names directories, such as /usr, that are no input of its own.  */
static void
add_named_by_script (struct watch *watch, const char *path)
{
  if (is_regular (path))
    add_root (watch, path);
}

static void
add_named (struct watch *watch, const char *path)
{
  add_root (watch, path);
  FILE *file = is_regular (path) ? fopen (path, "re") : NULL;
  if (!file)
    return;
  char text[MAX_SCRIPT_BYTES + 1] = "";
  bool is_script = (fread (text, 1, 2, file) == 2
                    && (starts_with (text, "#!") || ends_with (path, ".sh")));
  if (is_script && fread (text + 2, 1, MAX_SCRIPT_BYTES - 2, file) > 0)
    for_each_word (watch, text, add_named_by_script);
  fclose (file);
}

/* Following a link makes no event, so each counts as opened.  */
static bool
survey (void *data, const char *path, const struct stat *status)
{
  struct watch *watch = data;
  if (!watch_concerns (path, watch->ignored)
      || arrlen (watch->directories) > MAX_DIRECTORIES)
    return false;
  if (S_ISDIR (status->st_mode))
    arrput (watch->directories, xstrdup (path));
  else if (S_ISLNK (status->st_mode))
    {
      arrput (watch->opened, xstrdup (path));
      add_root (watch, path);
    }
  return true;
}

struct listener
{
  int inotify;
  struct map directories; /* By watch descriptor.  */
  struct map written;
  FILE *events;
};

static bool
add_watches (struct listener *listener, char *const *directories)
{
  listener->inotify = inotify_init1 (IN_NONBLOCK | IN_CLOEXEC);
  if (listener->inotify < 0 || arrlen (directories) > MAX_DIRECTORIES)
    return false;
  ARRAY_FOR_EACH (path, directories)
    {
      int id = inotify_add_watch (listener->inotify, *path,
                                  IN_OPEN | IN_CREATE | IN_MOVED_TO);
      if (id < 0 && errno != ENOENT && errno != EACCES)
        return false;
      *map_slot (&listener->directories, &id, sizeof id) = *path;
    }
  return true;
}

static void
write_event (struct listener *listener, enum event_kind kind,
             const char *directory, const char *name)
{
  AUTO_FREE char *entry
      = xasprintf ("%c%s%s%s", kind, directory, *name ? "/" : "", name);
  void **slot = map_slot_string (&listener->written, entry);
  if (!*slot)
    fwrite (entry, strlen (entry) + 1, 1, listener->events);
  *slot = listener;
}

static void
take_event (struct listener *listener, const struct inotify_event *event)
{
  const char *directory
      = map_find (&listener->directories, &event->wd, sizeof event->wd);
  if (event->mask & IN_Q_OVERFLOW)
    write_event (listener, EVENT_LOST, "", "");
  else if (!event->len)
    {
      if (event->mask & IN_OPEN)
        write_event (listener, EVENT_LISTED, directory, "");
    }
  else if (!(event->mask & IN_ISDIR))
    write_event (listener, EVENT_OPENED, directory, event->name);
  else if (!(event->mask & IN_OPEN))
    write_event (listener, EVENT_NEW_DIRECTORY, directory, event->name);
}

static void
empty_queue (struct listener *listener)
{
  char buffer[1 << 16] __attribute__ ((aligned (sizeof (int))));
  for (ssize_t size;
       (size = read (listener->inotify, buffer, sizeof buffer)) > 0;)
    for (const char *next = buffer; next < buffer + size;)
      {
        const struct inotify_event *event = (const void *)next;
        take_event (listener, event);
        next += sizeof *event + event->len;
      }
}

static void __attribute__ ((noreturn))
listen_until_closed (struct listener *listener, int socket)
{
  setsid ();
  struct pollfd sources[] = { { .fd = socket, .events = POLLIN },
                              { .fd = listener->inotify, .events = POLLIN } };
  do
    {
      poll (sources, ARRAY_SIZE (sources), -1);
      empty_queue (listener);
    }
  while (!sources[0].revents);
  write_event (listener, EVENT_END, "", "");
  fflush (listener->events);
  _exit (EXIT_SUCCESS);
}

void
watch_init (struct watch *watch, const char *const *commands,
            const char *const *ignored)
{
  *watch = (struct watch){ .ignored = ignored, .events = tmpfile () };
  arrput (watch->roots, lrealpath ("."));
  ARRAY_FOR_EACH (command, commands)
    for_each_word (watch, *command, add_named);
  for (size_t i = 0; i < arrlenu (watch->roots); i++)
    directory_walk (watch->roots[i], survey, watch);

  struct listener listener = { .events = watch->events };
  if (add_watches (&listener, watch->directories) && watch->events)
    {
      fcntl (fileno (watch->events), F_SETFD, FD_CLOEXEC);
      watch->listener = cleanup_fork ();
    }
  if (watch->listener && watch->listener->pid == 0)
    listen_until_closed (&listener, watch->listener->socket);
  close (listener.inotify);
  map_deinit (&listener.directories);
}

static bool
add_opened (void *data, const char *path, const struct stat *status)
{
  struct watch *watch = data;
  if (!S_ISDIR (status->st_mode))
    arrput (watch->opened, xstrdup (path));
  return watch_concerns (path, watch->ignored);
}

bool
watch_finish (struct watch *watch)
{
  if (!watch->listener)
    return false;
  cleanup_run (watch->listener);
  watch->listener = NULL;
  rewind (watch->events);
  AUTO_FREE char *entry = NULL;
  for (size_t size = 0; getdelim (&entry, &size, '\0', watch->events) > 0;)
    if (*entry == EVENT_OPENED)
      arrput (watch->opened, xstrdup (entry + 1));
    else if (*entry == EVENT_LISTED)
      arrput (watch->listed, xstrdup (entry + 1));
    else if (*entry == EVENT_NEW_DIRECTORY)
      directory_walk (entry + 1, add_opened, watch);
    else
      return *entry == EVENT_END;
  return false;
}

void
watch_deinit (struct watch *watch)
{
  cleanup_cancel (watch->listener);
  if (watch->events)
    fclose (watch->events);
  ARRAY_FREE_ALL (watch->opened);
  ARRAY_FREE_ALL (watch->listed);
  ARRAY_FREE_ALL (watch->roots);
  ARRAY_FREE_ALL (watch->directories);
}
