/* create_gcov: "afdo convert" with the flags of google/autofdo's tool.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/compat/old-flags.h"
#include "converter/convert/conversion.h"

static struct
{
  const char *binary, *profile, *profiler, *gcov, *focus;
  uint64_t gcov_version;
  bool use_lbr, debug_dump, llc_misses;
  /* These are accepted, but our conversion has no use for them.  */
  const char *elision;
  double threshold;
  uint64_t unused_number;
  bool unused_boolean;
} flags = { .binary = "data.binary",
            .profile = "perf.data",
            .profiler = "perf",
            .gcov = DEFAULT_PROFILE,
            .focus = "",
            .use_lbr = true,
            .elision = "selected" };

static const struct old_flag table[] = {
  { "binary", "The program (default: data.binary)", .text = &flags.binary },
  { "profile", "Its recording (default: perf.data)", .text = &flags.profile },
  { "profiler", "perf, perf_spe or text; the kind is detected anyway",
    .text = &flags.profiler },
  { "gcov", "The profile to write (default: " DEFAULT_PROFILE ")",
    .text = &flags.gcov },
  { "gcov_version", "2 for GCC 12 to 15, 3 for GCC 16 (default: ask gcc)",
    .number = &flags.gcov_version },
  { "use_lbr", "Use branch records if there are any (default: true)",
    .boolean = &flags.use_lbr },
  { "focus_binary_re", "A regular expression for the program's recorded path",
    .text = &flags.focus },
  { "debug_dump", "Print the account of the samples in more detail",
    .boolean = &flags.debug_dump },
  { "llc_misses", .boolean = &flags.llc_misses },
  { "suffix_elision_policy", .text = &flags.elision },
  { "sample_threshold_frac", .real = &flags.threshold },
  { "strip_dup_backedge_stride_limit", .number = &flags.unused_number },
  { "dump_cutoff_percent", .number = &flags.unused_number },
  { "use_discriminator_encoding", .boolean = &flags.unused_boolean },
  { "use_discriminator_multiply_factor", .boolean = &flags.unused_boolean },
  { "demangle_symbol_names", .boolean = &flags.unused_boolean },
  { 0 }
};

static void
warn_of_unused (void)
{
  if (flags.threshold != 0)
    command_note ("warning: --sample_threshold_frac is ignored; 'afdo merge' "
                  "can trim a profile");
  if (strcmp (flags.elision, "selected") != 0)
    command_note ("warning: --suffix_elision_policy is ignored; names are "
                  "written as GCC looks them up");
  old_words_ignore ();
}

static struct error *
run (void)
{

  /* GCC's bootstrap converts for compilers that never ran.  */
  static struct conversion_request request = { .allow_empty = true };
  request.reading.ignore_branches = !flags.use_lbr;
  request.contexts = default_context_options;
  request.profile.path = flags.gcov;
  request.verbosity = flags.debug_dump ? VERBOSITY_VERBOSE : VERBOSITY_NORMAL;
  arrput (request.recordings, flags.profile);
  arrput (request.binaries, flags.binary);
  if (flags.gcov_version)
    request.profile.gcov_version = old_gcov_version (flags.gcov_version);

  if (*flags.focus && !conversion_set_recorded_as (&request, flags.focus))
    old_usage_error ("--focus_binary_re takes a regular expression");
  if (strcmp (flags.profiler, "perf") != 0
      && strcmp (flags.profiler, "perf_spe") != 0
      && strcmp (flags.profiler, "text") != 0)
    old_usage_error ("--profiler takes perf, perf_spe or text");
  if (flags.llc_misses)
    old_usage_error (
        "--llc_misses is not supported, as GCC reads no such profile");
  warn_of_unused ();
  return convert (&request);
}

const struct subcommand create_gcov_command
    = { "create_gcov",
        .argp
        = { .doc = "Turn a recording into a profile for GCC."
                   "\v'afdo convert' does the same, with more options." },
        .old_flags = table, .run = run };
