/* describe-function BINARY PREFIX: print what the converter finds in the
   functions whose symbols start so, with names in place of addresses.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/binary/machine/pointers.h"
#include "converter/binary/source-map.h"
#include "converter/util/command.h"

static const char *
name_at (const struct binary *binary, uint64_t address)
{
  const struct symbol *symbol = binary_symbol_at (binary, address);
  return symbol ? symbol->name : "?";
}

static const char *
short_name (const char *path)
{
  return path ? lbasename (path) : "-";
}

/* Return the first function that BLOCK calls, or "-".  */
static const char *
first_callee (const struct binary *binary, const struct machine_function *code,
              const struct machine_block *block)
{
  for (uint32_t i = 0; i < block->n_instructions; i++)
    if (code->instructions[block->first + i].control == CONTROL_CALL)
      return name_at (binary, code->instructions[block->first + i].target);
  return "-";
}

static void
print_block (const struct binary *binary, const struct machine_function *code,
             const struct machine_block *block)
{
  const struct instruction *last
      = &code->instructions[block->first + block->n_instructions - 1];
  if (block->landing_pad)
    puts ("landing pad");
  if (last->never_returns)
    printf ("no return from %s\n", name_at (binary, last->target));
  if (last->control == CONTROL_JUMP && block->may_leave)
    printf ("tail call to %s\n", name_at (binary, last->target));
  if (last->control != CONTROL_INDIRECT_JUMP)
    return;
  fputs (block->may_leave ? "may leave or jump to:" : "jump to:", stdout);
  ARRAY_FOR_EACH (edge, code->edges)
    if (&code->blocks[edge->src] == block)
      printf (" %s", first_callee (binary, code, &code->blocks[edge->dest]));
  putchar ('\n');
}

static void
print_source (const struct source_map *map)
{
  printf ("compiler %u, %s markers\n", map->compiler,
          map->has_markers ? "with" : "without");
  ARRAY_FOR_EACH (scope, map->scopes)
    {
      printf ("scope %s of %s at %s:%u", scope->id.name,
              short_name (scope->id.unit), short_name (scope->id.source),
              scope->id.line);
      if (scope != map->scopes)
        printf (" in %s at %s:%u", map->scopes[scope->parent].id.name,
                short_name (scope->call_file), scope->call_line);
      if (arrlen (scope->ranges) == 1
          && scope->ranges->start == scope->ranges->end)
        fputs (", empty", stdout);
      putchar ('\n');
    }
  ARRAY_FOR_EACH (row, map->rows)
    printf ("%s %s:%u\n", row->is_statement ? "statement" : "row",
            short_name (row->file), row->line);
}

static void
describe (struct binary *binary, const struct symbol *symbol)
{
  SCOPED (machine_function) code;
  machine_function_init (&code, binary, symbol, NULL);
  if (symbol->cold_part)
    printf ("cold part %s\n", symbol->cold_part->name);
  AUTO_ARRAY struct function_pointer *pointers
      = binary_function_pointers (binary);
  ARRAY_FOR_EACH (pointer, pointers)
    if (pointer->target == symbol)
      puts ("pointed to by data");
  ARRAY_FOR_EACH (block, code.blocks)
    print_block (binary, &code, block);
  ARRAY_FOR_EACH (edge, code.edges)
    if (edge->trips)
      printf ("%" PRIu32 " trips\n", edge->trips);

  struct identity id;
  if (symbol_identity (binary, symbol, &id))
    printf ("symbol %s of %s\n", id.name, short_name (id.unit));
  SCOPED (source_map) map;
  if (source_map_init (&map, binary, symbol))
    print_source (&map);
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return EXIT_BAD_USAGE;
  struct binary *binary = NULL;
  int status = command_finish (binary_open (argv[1], NULL, &binary));
  if (binary)
    ARRAY_FOR_EACH (symbol, binary_symbols (binary))
      if (!symbol->hot_part && starts_with (symbol->name, argv[2]))
        describe (binary, symbol);
  binary_close (binary);
  return status;
}
