/* Judging the build with the profile, and saying what came of it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/results.h"

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/binary/elf-file.h"
#include "converter/build/optimize/baseline.h"
#include "converter/build/optimize/training.h"
#include "converter/build/optimize/workloads.h"
#include "converter/build/unused-counts.h"
#include "converter/util/command.h"
#include "converter/util/plain-path.h"

/* Warn if this much of the profile is of code that was not recompiled.  */
#define NOTABLE_SHARE 0.01

struct error *
check_match (struct job *job)
{
  SCOPED (matching) matching = { 0 };
  AUTO_ARRAY const char **paths = NULL;
  arrput (paths, folder_file (&job->folder, SUMMARIES_FOLDER));
  SCOPED (profile) profile = { 0 };
  struct error *err = matching_read (&matching, paths);
  if (!err)
    err = profile_read (job->profile, &profile);
  if (err)
    return err;
  if (match_total (&matching.weights) == 0)
    return error_new ("%s: has no counts for the code that was recompiled; "
                      "give --clean, so that all of the project is",
                      job->request->profile);
  /* Objects that were up to date at the start are in neither build.  */
  struct unused_counts unused = find_unused_counts (&profile, &matching);
  if (unused.share >= NOTABLE_SHARE)
    command_note ("warning: %s has samples but was not recompiled with the "
                  "profile, %.0f%% of which is unused; give --clean, and "
                  "compile it with -O2",
                  unused.hottest, 100 * unused.share);
  job->matched = match_percentage (&matching.weights);
  return NULL;
}

struct contest
{
  const struct workloads *workloads;
  struct binary_swap *swap;
};

/* Side A is the first build.  */
static struct error *
run_side (const struct contest *contest, enum side side, struct costs *costs)
{
  struct error *err
      = side == SIDE_A ? swap_binaries (contest->swap, true) : NULL;
  if (!err && (err = workloads_run (contest->workloads, costs)))
    command_note ("the binaries in place were those of %s",
                  side == SIDE_A ? FIRST_BUILD : SECOND_BUILD);
  if (!err)
    err = check_not_rebuilt (contest->swap, contest->workloads->step.name);
  return err || side != SIDE_A ? err : swap_binaries (contest->swap, false);
}

static struct error *
run_round (void *contest, enum side first, struct costs costs[N_SIDES])
{
  struct error *err = run_side (contest, first, &costs[first]);
  return err ? err : run_side (contest, !first, &costs[!first]);
}

static struct error *
time_builds (struct job *job, struct binary_swap *swap, struct timing *timing)
{
  if (!swap->pairs)
    return error_new ("the second build replaced no binary that the training "
                      "ran, so there is nothing to time; give a --clean "
                      "command that removes them");
  SCOPED (workloads) workloads = workloads_to_judge (job);
  command_note ("timing the %s command with both builds", workloads.step.name);
  /* However long a workload waits, a compiler changes its processor time.  */
  struct timing_options options = job->request->timing;
  options.has_quantity = true;
  struct error *err = binary_swap_prepare (swap);
  if (!err)
    err = timing_init (timing, &options, run_round,
                       &(struct contest){ &workloads, swap });
  if (!err && !job->request->timing.has_quantity)
    timing_warn_of_elapsed (timing);
  return err;
}

static uint64_t
code_size (const char *path)
{
  SCOPED (elf_file) file = { 0 };
  error_free (elf_file_init (&file, path));
  uint64_t size = 0;
  GElf_Shdr header;
  for (Elf_Scn *section = NULL;
       file.elf && elf_file_next_section (&file, &section, &header);)
    if (header.sh_flags & SHF_EXECINSTR)
      size += header.sh_size;
  return size;
}

static void
print_size (const struct binary_pair *pairs)
{
  uint64_t before = 0, after = 0;
  ARRAY_FOR_EACH (pair, pairs)
    {
      before += code_size (pair->saved);
      after += code_size (pair->path);
    }
  if (before && after)
    printf ("size:     %+.1f%% of code, from %" PRIu64 " to %" PRIu64
            " bytes\n",
            100 * ((double)after / (double)before - 1), before, after);
}

/* A build may have compilers of several versions, each with its plugin.  */
static void
print_options (const struct job *job)
{
  AUTO_FREE char *profile = path_absolute (job->request->profile);
  ARRAY_FOR_EACH (plugin, job->plugins)
    {
      fputs ("CFLAGS:   ", stdout);
      flags_write (&(struct flags){ .plugin = *plugin,
                                    .profile = profile,
                                    .recordable = job->request->recordable },
                   stdout);
    }
}

static void
print_timing (const struct job *job, const struct timing *timing)
{
  bool is_servers
      = (job->request->start && timing->quantity == QUANTITY_PROCESSOR);
  AUTO_FREE char *quantity = concat (is_servers ? "the server's " : "",
                                     timing_quantity_name (timing), NULL);
  if (timing->speedup.verdict == VERDICT_SLOWER)
    speedup_print_verdict (&timing->speedup, SECOND_BUILD, stdout);
  speedup_print (&timing->speedup, quantity, stdout);
  if (timing->speedup.verdict != VERDICT_SLOWER)
    speedup_print_verdict (&timing->speedup, SECOND_BUILD, stdout);
}

static void
print_profile (const struct job *job)
{
  printf ("profile:  %s; 'afdo flags' gives the options to use it again\n",
          job->request->profile);
  printf ("matched:  %.1f%% of its weight\n", job->matched);
}

/* Name FILE, which is in the folder of JOB, as the user has named that.  */
static void
add_file_option (char **command, const char *option, const struct job *job,
                 const char *file)
{
  AUTO_FREE char *path
      = concat (job->request->folder, file + strlen (job->folder.path), NULL);
  AUTO_FREE char *word = path_for_shell (path);
  *command = reconcat (*command, *command, " ", option, " ", word, NULL);
}

static void
suggest_report (struct job *job)
{
  AUTO_FREE char *command = path_for_shell (job->request->profile);
  for (size_t i = 0; i < arrlenu (job->request->trainings); i++)
    add_file_option (&command, "-r", job, training_recording (job, i));
  ARRAY_FOR_EACH (binary, job->binaries)
    add_file_option (&command, "-b", job,
                     baseline_path (&job->folder, *binary));
  add_file_option (&command, "--summaries", job,
                   folder_file (&job->folder, SUMMARIES_FOLDER));
  command_note ("to see why it gains no more: afdo report %s", command);
}

struct error *
judge (struct job *job, bool *is_slower)
{
  SCOPED (binary_swap) swap;
  binary_swap_init (&swap, &job->folder, job->binaries);
  SCOPED (timing) timing = { 0 };
  struct error *err
      = job_times (job) ? time_builds (job, &swap, &timing) : NULL;
  *is_slower = !err && timing.speedup.verdict == VERDICT_SLOWER;
  if (!err && job_times (job) && timing.speedup.verdict != VERDICT_FASTER)
    suggest_report (job);
  if (*is_slower)
    print_timing (job, &timing);
  print_profile (job);
  if (err)
    return err;
  if (job_times (job) && !*is_slower)
    print_timing (job, &timing);
  print_size (swap.pairs);
  if (!*is_slower)
    print_options (job);
  return NULL;
}
