/* The command line that runs a program under QEMU with our plugin.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/launch.h"

#include "common/util/base.h"

#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel's limits on "#!" lines, and on scripts that interpret
   scripts.  */
#define HEAD_SIZE 256
#define MAX_INTERPRETERS 5

#define INTERFACE_KEY ",interface="

union head
{
  char text[HEAD_SIZE + 1];
  Elf64_Ehdr elf;
};

/* A program, and what the "#!" lines that led to it put before the arguments.
   WORDS is last word first, so that it ends with the program's path.  */
struct program
{
  const char *emulator;
  char **words;
};

static void
program_deinit (struct program *program)
{
  ARRAY_FREE_ALL (program->words);
}

/* Read the start of PATH, if it can be run with no change of privilege.  */
static bool
read_head (const char *path, union head *head)
{
  struct stat status;
  if (access (path, X_OK) != 0 || stat (path, &status) != 0
      || !S_ISREG (status.st_mode) || status.st_mode & (S_ISUID | S_ISGID))
    return false;
  FILE *file = fopen (path, "re");
  if (!file)
    return false;
  size_t size = fread (head->text, 1, HEAD_SIZE, file);
  fclose (file);
  return size > 0;
}

static const char *
emulator_for (const Elf64_Ehdr *elf)
{
  if (memcmp (elf->e_ident, ELFMAG, SELFMAG) != 0
      || elf->e_ident[EI_CLASS] != ELFCLASS64)
    return NULL;
  return (elf->e_machine == EM_X86_64    ? "qemu-x86_64"
          : elf->e_machine == EM_AARCH64 ? "qemu-aarch64"
                                         : NULL);
}

/* Add the interpreter named by LINE, and its one optional argument.  */
static void
add_interpreter (struct program *program, char *line)
{
  size_t length = strcspn (line, "\n");
  while (length > 0 && strchr (" \t", line[length - 1]))
    length--;
  line[length] = '\0';
  char *name = line + strspn (line, " \t");
  char *gap = name + strcspn (name, " \t");
  if (*gap)
    arrput (program->words, xstrdup (gap + strspn (gap, " \t")));
  arrput (program->words, xstrndup (name, gap - name));
}

static void
program_init (struct program *program, const char *path)
{
  arrput (program->words, xstrdup (path));
  for (int depth = 0; depth <= MAX_INTERPRETERS; depth++)
    {
      union head head = { 0 };
      if (!read_head (arrlast (program->words), &head))
        return;
      if (!starts_with (head.text, "#!"))
        {
          program->emulator = emulator_for (&head.elf);
          return;
        }
      add_interpreter (program, head.text + 2);
    }
}

const char *
launch_emulator (const char *path)
{
  SCOPED (program) program = { 0 };
  program_init (&program, path);
  return program.emulator;
}

/* Return TEXT as the value of a QEMU option, where a comma is doubled.  */
static char *
escape_commas (const char *text)
{
  char *escaped = xcalloc (2 * strlen (text) + 1, 1);
  for (char *end = escaped; *text; text++)
    if ((*end++ = *text) == ',')
      *end++ = ',';
  return escaped;
}

static char *
plugin_option (const struct emulation *emulation, const char *path)
{
  AUTO_FREE char *program = escape_commas (path);
  AUTO_FREE char *plugin = escape_commas (emulation->plugin);
  AUTO_FREE char *directory = escape_commas (emulation->directory);
  AUTO_FREE char *inbox = escape_commas (emulation->inbox);
  return xasprintf ("file=%s" INTERFACE_KEY "%d,plugin=%s,directory=%s,"
                    "inbox=%s,program=%s,period=%" PRIu64 ",seed=%" PRIu64
                    ",stacks=%d,machine=%d,trial=%d",
                    plugin, emulation->interface, plugin, directory, inbox,
                    program, emulation->period, emulation->seed,
                    emulation->stacks, emulation->is_machine,
                    emulation->is_trial);
}

int
launch_interface (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    {
      const char *key = strstr (argv[i], INTERFACE_KEY);
      if (key)
        return strtol (key + strlen (INTERFACE_KEY), NULL, 10);
    }
  return 0;
}

/* Return what follows KEY in the argument that starts with it, or "".  */
static const char *
find_value (int argc, char **argv, const char *key)
{
  for (int i = 0; i < argc; i++)
    if (starts_with (argv[i], key))
      return argv[i] + strlen (key);
  return "";
}

void
emulation_parse (struct emulation *emulation, int argc, char **argv)
{
  emulation->plugin = xstrdup (find_value (argc, argv, "plugin="));
  emulation->directory = xstrdup (find_value (argc, argv, "directory="));
  emulation->inbox = xstrdup (find_value (argc, argv, "inbox="));
  emulation->program = xstrdup (find_value (argc, argv, "program="));
  emulation->period = strtoull (find_value (argc, argv, "period="), NULL, 10);
  emulation->seed = strtoull (find_value (argc, argv, "seed="), NULL, 10);
  emulation->interface = strtol (find_value (argc, argv, "interface="), NULL,
                                 10);
  emulation->stacks = *find_value (argc, argv, "stacks=") == '1';
  emulation->is_machine = *find_value (argc, argv, "machine=") == '1';
  emulation->is_trial = *find_value (argc, argv, "trial=") == '1';
}

static void
add_argument (struct launch *launch, const char *argument)
{
  arrput (launch->arguments, xstrdup (argument));
}

/* The dynamic loader's variables are meant for the program, not for QEMU,
   which might otherwise load the very library under test.  QEMU's option
   cannot carry a comma.  */
static void
add_environment (struct launch *launch, char *const *envp)
{
  for (; *envp; envp++)
    if (starts_with (*envp, "LD_") && !strchr (*envp, ','))
      {
        add_argument (launch, "-E");
        add_argument (launch, *envp);
      }
    else
      arrput (launch->environment, xstrdup (*envp));
  arrput (launch->environment, NULL);
}

bool
launch_init (struct launch *launch, const struct emulation *emulation,
             const char *path, char *const *argv, char *const *envp)
{
  SCOPED (program) program = { 0 };
  program_init (&program, path);
  if (!program.emulator || !argv[0])
    return false;

  arrput (launch->arguments,
          concat (emulation->directory, "/", program.emulator, NULL));
  add_argument (launch, "-plugin");
  arrput (launch->arguments,
          plugin_option (emulation, arrlast (program.words)));
  add_environment (launch, envp);
  if (arrlen (program.words) == 1)
    {
      add_argument (launch, "-0");
      add_argument (launch, argv[0]);
    }
  add_argument (launch, "--");
  while (arrlen (program.words) > 0)
    arrput (launch->arguments, arrpop (program.words));
  while (*++argv)
    add_argument (launch, *argv);
  arrput (launch->arguments, NULL);
  return true;
}

void
launch_init_machine (struct launch *launch, const struct emulation *emulation,
                     const char *path, char *const *argv, char *const *envp)
{
  /* A trial must not touch the user's disks or display.  */
  char *const trial[] = { argv[0],    "-nodefaults", "-machine", "none",
                          "-display", "none",        NULL };
  add_argument (launch, path);
  add_argument (launch, "-plugin");
  arrput (launch->arguments, plugin_option (emulation, path));
  for (argv = emulation->is_trial ? trial : argv; *++argv;)
    add_argument (launch, *argv);
  arrput (launch->arguments, NULL);
  for (; *envp; envp++)
    arrput (launch->environment, xstrdup (*envp));
  arrput (launch->environment, NULL);
}

void
launch_deinit (struct launch *launch)
{
  ARRAY_FREE_ALL (launch->arguments);
  ARRAY_FREE_ALL (launch->environment);
}
