/* The afdo program: choose a subcommand and run it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "common/util/version.h"
#include "converter/build/rebuild/rebuild.h"
#include "converter/cmd/compat/old-flags.h"
#include "converter/cmd/subcommand.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* The Makefile lists the files of cmd/ in commands.def.  */
#define COMMAND(name) extern const struct subcommand name##_command;
#include "commands.def"
#undef COMMAND

static const struct subcommand *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.def"
#undef COMMAND
  NULL
};

static const struct subcommand *
find_command (const char *name)
{
  for (const struct subcommand *const *command = commands; *command; command++)
    if (strcmp ((*command)->name, name) == 0)
      return *command;
  return NULL;
}

/* Stop at the first word that is no option, and store its index.  */
static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  if (key == ARGP_KEY_NO_ARGS)
    argp_error (state, "no command given");
  if (key != ARGP_KEY_ARG)
    return ARGP_ERR_UNKNOWN;
  if (!find_command (arg))
    argp_error (state, "unknown command '%s'", arg);
  *(int *)state->input = state->next - 1;
  state->next = state->argc;
  return 0;
}

/* Return the index in ARGV of the subcommand's name, or exit.  */
static int
parse_arguments (int argc, char **argv)
{
  struct argp_option options[ARRAY_SIZE (commands) + 1]
      = { { .doc = "Commands:" } };
  struct argp_option *option = options + 1;
  for (const struct subcommand *const *command = commands; *command; command++)
    if ((*command)->summary)
      *option++ = (struct argp_option){ .name = (*command)->name,
                                        .flags = OPTION_DOC | OPTION_NO_USAGE,
                                        .doc = (*command)->summary };
  const struct argp parser
      = { .options = options,
          .parser = parse_option,
          .args_doc = "COMMAND [ARGUMENT...]",
          .doc = "Turn perf recordings into profiles for GCC."
                 "\vRun 'afdo COMMAND --help' for the options of a command." };
  int index = 0;
  argp_parse (&parser, argc, argv, ARGP_IN_ORDER, NULL, &index);
  return index;
}

static void
do_nothing (int number ATTRIBUTE_UNUSED)
{
}

/* Have a write beyond "ulimit -f" fail like one to a full disk.  Unlike
   SIG_IGN, a handler is not passed on to our children.  */
static void
survive_file_size_limit (void)
{
  if (signal (SIGXFSZ, do_nothing) == SIG_IGN)
    signal (SIGXFSZ, SIG_IGN);
}

/* argp exits after --help and --version with no look at what it wrote.  */
static void
check_standard_output (int status, void *unused ATTRIBUTE_UNUSED)
{
  if (status == EXIT_SUCCESS && command_finish (NULL) != EXIT_SUCCESS)
    _exit (EXIT_BAD_INPUT);
}

static int
run_command (const struct subcommand *command, int argc, char **argv)
{
  if (command->old_flags)
    old_flags_parse (command, argc, argv);
  else
    argp_parse (&command->argp, argc, argv, command->argp_flags, NULL, NULL);
  return command_finish (command->run ());
}

int
main (int argc, char **argv)
{
  argp_err_exit_status = EXIT_BAD_USAGE;
  argp_program_version = "afdo (gcc-afdo) " AFDO_VERSION;
  xmalloc_set_program_name (program_invocation_short_name);
  survive_file_size_limit ();
  on_exit (check_standard_output, NULL);

  if (strcmp (program_invocation_short_name, "afdo-rebuild") == 0)
    return rebuild (argv);
  const struct subcommand *command
      = find_command (program_invocation_short_name);
  if (command && command->old_flags)
    return run_command (command, argc, argv);

  int index = parse_arguments (argc, argv);
  command = find_command (argv[index]);
  argv[index] = concat ("afdo ", command->name, NULL);
  program_invocation_short_name = argv[index];
  return run_command (command, argc - index, argv + index);
}
