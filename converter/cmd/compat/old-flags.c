/* The command lines of google/autofdo's tools, which follow Abseil's rules.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/cmd/compat/old-flags.h"

#include "common/util/base.h"
#include "converter/input/list-file.h"

#define MAX_FLAG_FILES 100

enum
{
  KEY_FLAGFILE = 256,
  KEY_FROMENV,
  KEY_TRYFROMENV,
  KEY_HELPFULL,
  KEY_IGNORED,
  /* Flag number N has this key plus 2N, and its negation the next.  */
  KEY_FIRST_FLAG
};

static const struct argp_option common_options[] = {
  { "flagfile", KEY_FLAGFILE, "FILE", 0, "Read flags from FILE, one a line",
    1 },
  { "fromenv", KEY_FROMENV, "NAMES", 0, "Set each flag from $FLAGS_name", 1 },
  { "tryfromenv", KEY_TRYFROMENV, "NAMES", 0, "Likewise, if that is set", 1 },
  { "undefok", KEY_IGNORED, "NAMES", 0, "Ignore these flags if unknown", 1 },
  { "helpfull", KEY_HELPFULL, NULL, OPTION_HIDDEN, NULL, 1 },
  { "helpshort", KEY_HELPFULL, NULL, OPTION_HIDDEN, NULL, 1 },
};

const char **old_words;

static const struct old_flag *flags;
static struct argp parser;
static char **buffers; /* An stb array of what names and values point into.  */

static char *
keep (char *buffer)
{
  arrput (buffers, buffer);
  return buffer;
}

static bool
parse_boolean (const char *text, bool *value)
{
  static const char *const spellings[]
      = { "false", "true", "f", "t", "no", "yes", "n", "y", "0", "1" };
  for (size_t i = 0; i < ARRAY_SIZE (spellings); i++)
    if (strcasecmp (text, spellings[i]) == 0)
      {
        *value = i % 2;
        return true;
      }
  return false;
}

static void
set_flag (struct argp_state *state, const struct old_flag *flag,
          const char *text)
{
  char *end = NULL;
  if (flag->text)
    *flag->text = text;
  else if (flag->number)
    *flag->number = strtoull (text, &end, strpbrk (text, "xX") ? 16 : 10);
  else if (flag->real)
    *flag->real = strtod (text, &end);
  else if (!parse_boolean (text, flag->boolean))
    argp_error (state, "--%s takes true or false, not '%s'", flag->name, text);
  if (end && (*end || end == text || *text == '-'))
    argp_error (state, "--%s takes a number, not '%s'", flag->name, text);
}

static const struct old_flag *
find_flag (const char *name)
{
  const struct old_flag *flag = flags;
  while (flag->name && strcmp (flag->name, name) != 0)
    flag++;
  return flag->name ? flag : NULL;
}

static void
set_from_environment (struct argp_state *state, const char *names,
                      bool required)
{
  AUTO_FREE char *copy = xstrdup (names);
  for (char *rest = copy; rest;)
    {
      const char *name = strsep (&rest, ",");
      const struct old_flag *flag = find_flag (name);
      AUTO_FREE char *variable = concat ("FLAGS_", name, NULL);
      const char *value = getenv (variable);
      if (!flag)
        argp_error (state, "there is no flag '%s'", name);
      else if (value)
        set_flag (state, flag, value);
      else if (required)
        argp_error (state, "%s is not set", variable);
    }
}

static void
read_flag_file (struct argp_state *state, const char *path)
{
  static int n_flag_files;
  if (++n_flag_files > MAX_FLAG_FILES)
    argp_error (state, "%s: the flag files include each other", path);

  AUTO_ARRAY char **words = NULL;
  arrput (words, state->argv[0]);
  SCOPED (list_file) list;
  struct error *err = list_file_init (&list, path);
  for (const char *word; !err && (word = list_file_next (&list));)
    arrput (words, keep (xstrdup (word)));
  if (err || (err = list_file_finish (&list)))
    exit (command_finish (err));
  arrput (words, NULL);
  argp_parse (&parser, (int)arrlen (words) - 1, words, state->flags, NULL,
              NULL);
}

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  int flag_key = key - KEY_FIRST_FLAG;
  if (key == ARGP_KEY_ARG)
    arrput (old_words, arg);
  else if (key == KEY_FLAGFILE)
    read_flag_file (state, arg);
  else if (key == KEY_FROMENV || key == KEY_TRYFROMENV)
    set_from_environment (state, arg, key == KEY_FROMENV);
  else if (key == KEY_HELPFULL)
    argp_state_help (state, stdout, ARGP_HELP_STD_HELP);
  else if (flag_key >= 0 && key < ARGP_KEY_END)
    set_flag (state, &flags[flag_key / 2],
              flag_key % 2 ? "false"
              : arg        ? arg
                           : "true");
  else if (key != KEY_IGNORED)
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static void
add_hidden (struct argp_option **options, const char *name, int key,
            bool takes_value)
{
  struct argp_option option
      = { .name = name,
          .key = key,
          .arg = takes_value ? "VALUE" : NULL,
          .flags = OPTION_HIDDEN | (takes_value ? OPTION_ARG_OPTIONAL : 0) };
  arrput (*options, option);
}

static void
add_flags (struct argp_option **options)
{
  int key = KEY_FIRST_FLAG;
  for (const struct old_flag *flag = flags; flag->name; flag++, key += 2)
    {
      struct argp_option option
          = { .name = flag->name,
              .key = key,
              .arg = flag->boolean ? "BOOL" : "VALUE",
              .flags = ((flag->boolean ? OPTION_ARG_OPTIONAL : 0)
                        | (flag->doc ? 0 : OPTION_HIDDEN)),
              .doc = flag->doc };
      arrput (*options, option);
      if (flag->boolean)
        add_hidden (options, keep (concat ("no", flag->name, NULL)), key + 1,
                    false);
    }
}

/* Make the flags that --undefok names in ARGV known, so that they pass.  */
static void
add_tolerated (struct argp_option **options, char **argv)
{
  for (; *argv; argv++)
    {
      const char *word = *argv + strspn (*argv, "-");
      const char *names
          = (starts_with (word, "undefok=")  ? strchr (word, '=') + 1
             : strcmp (word, "undefok") == 0 ? argv[1]
                                             : NULL);
      for (char *rest = names ? keep (xstrdup (names)) : NULL; rest;)
        {
          const char *name = strsep (&rest, ",");
          if (*name && !find_flag (name))
            add_hidden (options, name, KEY_IGNORED, true);
        }
    }
}

void
old_flags_parse (const struct subcommand *tool, int argc, char **argv)
{
  flags = tool->old_flags;
  AUTO_ARRAY struct argp_option *options = NULL;
  add_flags (&options);
  for (size_t i = 0; i < ARRAY_SIZE (common_options); i++)
    arrput (options, common_options[i]);
  add_tolerated (&options, argv);
  arrput (options, (struct argp_option){ 0 });

  parser = tool->argp;
  parser.options = options;
  parser.parser = parse_option;
  argp_parse (&parser, argc, argv, ARGP_LONG_ONLY | ARGP_IN_ORDER, NULL, NULL);
}

void
old_words_ignore (void)
{
  ARRAY_FOR_EACH (word, old_words)
    command_note ("warning: '%s' is no flag, and is ignored", *word);
}

void
old_usage_error (const char *message)
{
  command_note ("%s", message);
  exit (EXIT_BAD_USAGE);
}
