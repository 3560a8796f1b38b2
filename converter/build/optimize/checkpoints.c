/* The steps that a run has finished, for the next to go on from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/checkpoints.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "common/util/version.h"
#include "converter/build/optimize/file-state.h"
#include "converter/util/cleanup.h"
#include "converter/util/command.h"
#include "converter/util/output.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#define STEPS "steps"

/* The members of a step.  */
#define KEY "key"
#define ENVIRONMENT "environment"
#define FOOTPRINT "footprint"
#define RESULT "result"

/* These differ between the terminals of one user.  */
#define SESSION_VARIABLES                                                     \
  "@(_|OLDPWD|SHLVL|COLUMNS|LINES|TERM*|COLORTERM|DISPLAY|WINDOW*|SSH_*"      \
  "|TMUX*|STY|XDG_SESSION_*|DBUS_*|GPG_TTY)=*"

static struct error *
save (const struct checkpoints *checkpoints)
{
  SCOPED (output) output = { 0 };
  struct error *err = output_init (&output, checkpoints->path);
  if (err)
    return err;
  AUTO_FREE char *text = json_dumps (checkpoints->state, JSON_INDENT (1));
  fprintf (output.stream, "%s\n", text ? text : "{}");
  return output_commit (&output);
}

/* Whatever has a later time than the file PATH, we did not write.  */
static void
stamp (void *path)
{
  next_file_time ();
  utimensat (AT_FDCWD, path, NULL, 0);
}

/* Drop the step NAME if the file CHANGED, which is freed, is not null.  */
static bool
drop_if_changed (struct checkpoints *checkpoints, const char *name,
                 char *changed)
{
  if (!changed)
    return false;
  command_note ("%s has changed, so %s is out of date", changed, name);
  free (changed);
  json_object_del (checkpoints->steps, name);
  return true;
}

static void
drop_changed_since (struct checkpoints *checkpoints, int64_t stop)
{
  const char *name;
  json_t *step;
  void *next;
  json_object_foreach_safe (checkpoints->steps, next, name, step)
    drop_if_changed (
        checkpoints, name,
        footprint_changed_since (json_object_get (step, FOOTPRINT), stop,
                                 checkpoints->own));
}

struct error *
checkpoints_init (struct checkpoints *checkpoints, struct work_folder *folder,
                  bool restart)
{
  checkpoints->path = folder_file (folder, STATE_FILE);
  checkpoints->state = json_load_file (checkpoints->path, 0, NULL);
  if (!json_is_object (checkpoints->state))
    {
      json_decref (checkpoints->state);
      checkpoints->state = json_object ();
    }
  if (restart || !json_is_object (checkpoints_note (checkpoints, STEPS)))
    json_object_set_new (checkpoints->state, STEPS, json_object ());
  checkpoints->steps = checkpoints_note (checkpoints, STEPS);
  if (json_object_size (checkpoints->steps) == 0)
    folder_clear (folder);

  drop_changed_since (checkpoints, file_modification_time (checkpoints->path));
  struct error *err = save (checkpoints);
  if (!err)
    checkpoints->stamping
        = cleanup_register (stamp, (void *)checkpoints->path);
  return err;
}

void
checkpoints_deinit (struct checkpoints *checkpoints)
{
  if (checkpoints->stamping)
    cleanup_run (checkpoints->stamping);
  json_decref (checkpoints->state);
  arrfree (checkpoints->own);
}

struct error *
checkpoints_clear (struct checkpoints *checkpoints)
{
  json_object_clear (checkpoints->state);
  checkpoints->steps = NULL;
  return save (checkpoints);
}

json_t *
checkpoints_note (const struct checkpoints *checkpoints, const char *name)
{
  return json_object_get (checkpoints->state, name);
}

struct error *
checkpoints_set_note (struct checkpoints *checkpoints, const char *name,
                      json_t *value)
{
  json_object_set_new (checkpoints->state, name, value ? value : json_null ());
  return save (checkpoints);
}

void
step_identity_deinit (struct step_identity *identity)
{
  arrfree (identity->commands);
  free (identity->settings);
}

static uint64_t
digest_text (uint64_t digest, const char *text)
{
  return digest_bytes (digest, text, strlen (text) + 1);
}

static json_int_t
key_of (const struct step_identity *identity)
{
  uint64_t digest = digest_text (0, AFDO_VERSION);
  digest = digest_text (digest, getpwd ());
  digest = digest_text (digest, identity->settings);
  ARRAY_FOR_EACH (command, identity->commands)
    digest = digest_text (digest, *command);
  return (json_int_t)digest;
}

/* Only a digest, as the environment may hold secrets.  */
static json_int_t
environment_key (void)
{
  uint64_t sum = 0;
  for (char **variable = environ; *variable; variable++)
    if (fnmatch (SESSION_VARIABLES, *variable, FNM_EXTMATCH) != 0)
      sum += digest_text (0, *variable);
  return (json_int_t)sum;
}

static json_t *
step_member (const struct checkpoints *checkpoints, const char *name,
             const char *member)
{
  return json_object_get (json_object_get (checkpoints->steps, name), member);
}

static char *
find_change (const struct checkpoints *checkpoints,
             const struct step_identity *identity, const char *producer)
{
  const char *name = identity->name;
  if (json_integer_value (step_member (checkpoints, name, KEY))
      != key_of (identity))
    return xstrdup ("a command or an option");
  if (json_integer_value (step_member (checkpoints, name, ENVIRONMENT))
      != environment_key ())
    return xstrdup ("the environment");
  return footprint_changed_input (
      step_member (checkpoints, name, FOOTPRINT),
      step_member (checkpoints, producer, FOOTPRINT));
}

json_t *
checkpoint_find (struct checkpoints *checkpoints,
                 const struct step_identity *identity, const char *producer)
{
  json_t *result = step_member (checkpoints, identity->name, RESULT);
  return (!result
                  || drop_if_changed (
                      checkpoints, identity->name,
                      find_change (checkpoints, identity, producer))
              ? NULL
              : result);
}

bool
checkpoint_has_outputs (const struct checkpoints *checkpoints,
                        const char *name)
{
  return footprint_has_outputs (step_member (checkpoints, name, FOOTPRINT));
}

struct error *
checkpoints_recheck (struct checkpoints *checkpoints)
{
  const char *name;
  json_t *step;
  void *next;
  json_object_foreach_safe (checkpoints->steps, next, name, step)
    drop_if_changed (
        checkpoints, name,
        footprint_changed_input (json_object_get (step, FOOTPRINT), NULL));
  return save (checkpoints);
}

struct error *
attempt_init (struct attempt *attempt, struct checkpoints *checkpoints,
              const struct step_identity *identity)
{
  attempt->identity = identity;
  json_object_del (checkpoints->steps, identity->name);
  struct error *err = save (checkpoints);
  watch_init (&attempt->watch, identity->commands, checkpoints->own);
  attempt->start = next_file_time ();
  return err;
}

void
attempt_finish (struct attempt *attempt)
{
  attempt->is_complete = watch_finish (&attempt->watch);
  attempt->footprint = footprint_new (&attempt->watch, attempt->start);
}

struct error *
attempt_commit (struct attempt *attempt, struct checkpoints *checkpoints,
                json_t *result)
{
  json_t *step = json_pack ("{sI sI sO so}", KEY, key_of (attempt->identity),
                            ENVIRONMENT, environment_key (), FOOTPRINT,
                            attempt->footprint, RESULT, result);
  if (attempt->is_complete && json_dumpb (step, NULL, 0, 0) > 0)
    json_object_set (checkpoints->steps, attempt->identity->name, step);
  else
    command_note ("warning: cannot keep track of the files of %s, so it is "
                  "done anew after a failure",
                  attempt->identity->name);
  json_decref (step);
  return save (checkpoints);
}

void
attempt_deinit (struct attempt *attempt)
{
  watch_deinit (&attempt->watch);
  json_decref (attempt->footprint);
}
