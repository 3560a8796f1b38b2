/* sample_merger: add recordings to a text sample file, as google/autofdo's
   tool does.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/compat/old-flags.h"
#include "converter/convert/targets.h"
#include "converter/input/formats.h"
#include "converter/util/output.h"

#include <sys/stat.h>

static struct
{
  const char *binary, *profile, *profiles, *profiler, *output;
} flags = { .binary = "data.binary",
            .profile = "data.profile",
            .profiles = "",
            .output = "data.txt" };

static const struct old_flag table[]
    = { { "binary", "The program (default: data.binary)",
          .text = &flags.binary },
        { "profile", "Its recording (default: data.profile)",
          .text = &flags.profile },
        { "profiles", "Several recordings, with commas between them",
          .text = &flags.profiles },
        { "profiler", "Their kind, which is detected anyway",
          .text = &flags.profiler },
        { "output_file", "The samples to add to (default: data.txt)",
          .text = &flags.output },
        { 0 } };

/* Give the only one of TARGETS its samples in the recording PATH.  */
static struct error *
add_recording (struct targets *targets, const char *path)
{
  SCOPED (recording) recording = { 0 };
  SCOPED (account) account = { 0 };
  struct error *err
      = recording_read (&recording, path, &(struct recording_options){ 0 });
  command_warn_of_all (recording.warnings);
  return err ? err : targets_claim (targets, &recording, NULL, &account);
}

/* Add what the output PATH holds already.  Any other kind of recording would
   lose what text samples cannot say.  */
static struct error *
add_earlier_sum (struct targets *targets, const char *path)
{
  struct stat old;
  if (stat (path, &old) != 0 || !S_ISREG (old.st_mode) || !old.st_size)
    return NULL;
  SCOPED (stream) stream = { 0 };
  struct error *err = stream_init (&stream, path, false);
  if (!err && !text_samples_detect (&stream))
    return error_new ("%s: holds no text samples, and the output would "
                      "replace it; give another --output_file",
                      path);
  return err ? err : add_recording (targets, path);
}

/* Add the recordings that FLAGS name, and what the output holds already.  */
static struct error *
add_recordings (struct targets *targets)
{
  AUTO_FREE char *list = xstrdup (flags.profiles);
  struct error *err = *list ? NULL : add_recording (targets, flags.profile);
  for (char *rest = *list ? list : NULL; rest && !err;)
    err = add_recording (targets, strsep (&rest, ","));
  if (!err && targets->all->why_unsampled)
    return error_new ("%s", targets->all->why_unsampled->message);
  return err ? err : add_earlier_sum (targets, flags.output);
}

/* SEPARATOR joins the two ends of an entry, or is null for addresses.  The
   format cannot name a place in another binary.  */
static void
write_list (FILE *stream, const struct tally_entry *entries,
            const char *separator)
{
  size_t length = 0;
  ARRAY_FOR_EACH (entry, entries)
    length += tally_entry_is_inside (entry);
  fprintf (stream, "%zu\n", length);
  ARRAY_FOR_EACH (entry, entries)
    if (tally_entry_is_inside (entry))
      {
        fprintf (stream, "%" PRIx64, entry->from);
        if (separator)
          fprintf (stream, "%s%" PRIx64, separator, entry->to);
        fprintf (stream, ":%" PRIu64 "\n", entry->count);
      }
}

static struct error *
run (void)
{
  old_words_ignore ();
  SCOPED (targets) targets = { 0 };
  SCOPED (output) output = { 0 };
  struct error *err
      = targets_add (&targets, flags.binary, &(struct debug_search){ 0 });
  if (!err)
    err = add_recordings (&targets);
  if (!err)
    err = output_init (&output, flags.output);
  if (err)
    return err;

  SCOPED (recorded_binary) sum = recorded_binary_sum (targets.all->parts);
  AUTO_ARRAY struct tally_entry *addresses
      = recorded_binary_all_addresses (&sum);
  write_list (output.stream, sum.ranges, "-");
  write_list (output.stream, addresses, NULL);
  write_list (output.stream, sum.branches, "->");
  return output_commit (&output);
}

const struct subcommand sample_merger_command
    = { "sample_merger",
        .argp
        = { .doc
            = "Add the samples of one program to a text sample file, which "
              "create_gcov and 'afdo convert' read." },
        .old_flags = table, .run = run };
