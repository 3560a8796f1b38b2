/* Record by running "perf record".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/record.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/input/formats.h"
#include "converter/input/perf/format.h"
#include "converter/record/perf/method.h"
#include "converter/record/perf/rotation.h"
#include "converter/util/child.h"
#include "converter/util/command.h"
#include "converter/util/output.h"
#include "converter/util/programs.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* How perf ends when it cannot start the command, or cannot write.  */
#define EXIT_PERF_FAILED 255

/* Where perf should write, so that the file appears only when it is whole.
   With rotation perf sees to that itself.  */
static const char *
destination (const struct record_request *request, const struct output *output)
{
  if (output->stream == stdout)
    return "-";
  return (output->temporary && !request->rotate ? output->temporary
                                                : request->output);
}

static void
add_output (struct perf_command *command, const struct record_request *request,
            const struct output *output)
{
  perf_command_add (command, "--quiet");
  perf_command_add (command, "-o");
  perf_command_add (command, "%s", destination (request, output));
  /* Otherwise perf reads the finished recording, and takes the build ids of
     whatever files are at its paths by then.  */
  if (request->rotate || !output->temporary
      || perf_has_buildid_mmap (command->words[0]))
    perf_command_add (command, "--buildid-mmap");
  if (request->rotate)
    perf_command_add (command, "--switch-output=%" PRIu64 "s",
                      request->rotate);
  if (request->keep)
    perf_command_add (command, "--switch-max-files=%" PRIu64, request->keep);
}

static void
add_workload (struct perf_command *command,
              const struct record_request *request)
{
  perf_command_add (command, "--");
  if (request->command)
    for (char *const *word = request->command; *word; word++)
      perf_command_add (command, "%s", *word);
  else if (request->duration > 0)
    {
      /* This way, the time that perf takes to start does not count.  */
      perf_command_add (command, "sleep");
      perf_command_add (command, "%f", request->duration);
    }
}

/* Count the samples at PATH, and pass on what is amiss, such as losses.  */
static struct error *
inspect (const char *path, struct record_result *result)
{
  SCOPED (recording) recording = { 0 };
  struct error *err
      = recording_read (&recording, path, &(struct recording_options){ 0 });
  command_warn_of_all (recording.warnings);
  result->counted = true;
  result->samples = recording.total.samples;
  return err;
}

static bool
has_samples (const char *path)
{
  SCOPED (recording) recording = { 0 };
  error_free (
      recording_read (&recording, path, &(struct recording_options){ 0 }));
  return recording.total.samples > 0;
}

/* perf writes the size of the data last.  */
static bool
is_finished (const char *path)
{
  struct perf_file_header header;
  FILE *file = fopen (path, "re");
  if (!file)
    return false;
  bool is_whole = fread (&header, sizeof header, 1, file) == 1;
  fclose (file);
  return is_whole && header.data.size != 0;
}

/* perf's exit status does not tell: it may be the command's, and is 0 if only
   the build ids did not fit.  */
static struct error *
check_room (const char *path, const struct record_request *request)
{
  errno = output_why_full (path);
  return errno ? error_from_errno (request->output, "write") : NULL;
}

static struct error *
unfinished (const struct record_request *request, const struct child *perf)
{
  if (perf->interrupted)
    return error_new ("%s: a signal (%s) ended perf with no recording "
                      "finished; stop it with Ctrl-C or SIGTERM",
                      request->output, strsignal (perf->interrupted));
  return error_new ("%s: perf ended with status %d and no recording finished; "
                    "check that the command can run and that the disk has "
                    "room",
                    request->output, perf->status);
}

static struct error *
check_rotation (const struct record_request *request, const struct child *perf)
{
  if (access (request->output, F_OK) != 0)
    {
      command_note ("wrote the files %s.TIMESTAMP", request->output);
      return NULL;
    }
  struct error *err = check_room (request->output, request);
  return err ? err : unfinished (request, perf);
}

static struct error *
keep_recording (struct output *output, const struct record_request *request,
                const struct child *perf, struct record_result *result)
{
  struct error *err = check_room (output->temporary, request);
  if (err)
    return err;
  /* The command may have that status too, so it is still passed on.  */
  if (request->command && result->status == EXIT_PERF_FAILED
      && !has_samples (output->temporary))
    {
      command_note ("error: %s: did not start, or failed at once, so %s was "
                    "not written; check that it runs by itself",
                    request->command[0], request->output);
      return NULL;
    }
  if (!is_finished (output->temporary))
    return unfinished (request, perf);
  err = output_commit (output);
  return err ? err : inspect (request->output, result);
}

/* Wait for PERF, and give what it wrote its name if it is whole.  */
static struct error *
finish (struct child *perf, struct output *output,
        const struct record_request *request, struct record_result *result)
{
  if (output->stream != stdout)
    child_wait (perf, -1);
  else if ((errno = child_copy_output (perf, stdout)))
    return error_from_errno (output->path, "write");
  result->interrupted = perf->interrupted;
  /* With no command, a signal is the usual way to stop.  */
  result->status = perf->interrupted && !request->command ? 0 : perf->status;
  if (request->rotate)
    return check_rotation (request, perf);
  if (output->temporary)
    return keep_recording (output, request, perf, result);
  if (perf->status == EXIT_PERF_FAILED)
    command_note (
        "warning: %s: may be incomplete; perf ends with status 255 when "
        "it cannot write or cannot start the command",
        output->path);
  return NULL;
}

static struct error *
open_output (struct output *output, struct rotation *rotation,
             const struct record_request *request)
{
  struct error *err = output_init (output, request->output);
  if (err)
    return err;
  if (request->rotate && !output->temporary)
    return error_new ("%s: is no regular file, so it cannot be rotated; name "
                      "one with -o",
                      request->output);
  /* As perf does: the recording shows where processes keep their code.  */
  if (output->temporary)
    chmod (output->temporary, S_IRUSR | S_IWUSR);
  return request->rotate ? rotation_init (rotation, request->output) : NULL;
}

static struct error *
find_perf (char **perf)
{
  *perf = program_find ("perf");
  return *perf ? NULL
               : error_new ("perf: not found on PATH; install it (on Debian, "
                            "the package linux-perf), or use --mode emulate");
}

struct error *
record_check_perf (const struct record_request *request)
{
  AUTO_FREE char *perf = NULL;
  const struct method *method;
  struct error *err = find_perf (&perf);
  return err ? err : method_choose (perf, request, &method);
}

struct error *
record_with_perf (const struct record_request *request,
                  struct record_result *result)
{
  AUTO_FREE char *perf = NULL;
  struct error *err = find_perf (&perf);
  if (err)
    return err;
  /* Released last, since it holds back the signals that would end us.  */
  SCOPED (child) child = { 0 };
  SCOPED (output) output = { 0 };
  SCOPED (rotation) rotation = { 0 };
  const struct method *method = NULL;
  err = open_output (&output, &rotation, request);
  if (!err)
    err = method_choose (perf, request, &method);
  if (err)
    return err;
  method_announce (method, request);

  SCOPED (perf_command) command = { 0 };
  perf_command_init (&command, perf, method, request);
  add_output (&command, request, &output);
  add_workload (&command, request);
  const struct child_command run
      = { .argv = command.words,
          .output = output.stream == stdout ? CHILD_PIPE : 0,
          .is_recorder = true,
          .is_shielded = !request->command };
  err = child_init (&child, &run);
  if (err)
    return err;
  if (request->command)
    child_limit_time (request->duration);
  result->branches = method->kind == METHOD_BRANCH_STACK;
  err = finish (&child, &output, request, result);
  if (!err && !request->stop_daemons)
    child_release (&child);
  return err;
}
