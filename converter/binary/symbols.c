/* The functions in the symbol table of a binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/internal.h"

#include "common/util/error.h"

bool
binary_address_of_name (const struct binary *binary, const char *name,
                        uint64_t *address)
{
  struct symbol_table table = fullest_table (binary);
  for (size_t i = 0; i < table.count; i++)
    {
      GElf_Sym symbol;
      const char *candidate = symbol_table_read (&table, i, &symbol);
      if (candidate && symbol.st_shndx != SHN_UNDEF
          && strcmp (candidate, name) == 0)
        {
          *address = symbol.st_value;
          return true;
        }
    }
  return false;
}

/* Add to *FUNCTIONS every one of TABLE that lies in the code of BINARY.  */
static struct error *
list_functions (const struct binary *binary, const struct symbol_table *table,
                struct symbol **functions)
{
  const char *file = NULL;
  for (size_t i = 0; i < table->count; i++)
    {
      GElf_Sym raw;
      const char *name = symbol_table_read (table, i, &raw);
      if (!name)
        return error_new (
            "%s: symbol %zu: cannot read it: %s; copy or build the file again",
            table->file->path, i, elf_errmsg (-1));
      int type = GELF_ST_TYPE (raw.st_info);
      /* GNU ld lists what it made local after a file without a name.  */
      if (type == STT_FILE)
        file = *name ? name : NULL;
      if ((type != STT_FUNC && type != STT_GNU_IFUNC) || !*name
          || raw.st_shndx == SHN_UNDEF)
        continue;
      if (!binary_is_code (binary, raw.st_value))
        continue;
      bool local = GELF_ST_BIND (raw.st_info) == STB_LOCAL
                   && GELF_ST_VISIBILITY (raw.st_other) == STV_DEFAULT;
      struct symbol function = { .name = name,
                                 .address = raw.st_value,
                                 .size = raw.st_size,
                                 .local = local,
                                 .file = local ? file : NULL };
      arrput (*functions, function);
    }
  return NULL;
}

/* By address, and then with the best name first: a global one, without a
   suffix or a version.  */
static int
compare_symbols (const void *left, const void *right)
{
  const struct symbol *a = left, *b = right;
  if (a->address != b->address)
    return COMPARE (a->address, b->address);
  int order = COMPARE (a->local, b->local);
  if (!order)
    order = COMPARE (!strpbrk (b->name, ".@"), !strpbrk (a->name, ".@"));
  return order ? order : strcmp (a->name, b->name);
}

/* Make one symbol of those that share an address.  */
static struct symbol *
merge_aliases (const struct symbol *functions)
{
  struct symbol *merged = NULL;
  ARRAY_FOR_EACH (function, functions)
    if (!merged || arrlast (merged).address != function->address)
      arrput (merged, *function);
    else
      {
        struct symbol *symbol = &arrlast (merged);
        arrput (symbol->aliases, function->name);
        if (function->size > symbol->size)
          symbol->size = function->size;
      }
  return merged;
}

/* End each symbol by the next one and within its section.  One without a size,
   as assembly leaves them, takes all that room.  */
static void
fit_sizes (struct binary *binary)
{
  ARRAY_FOR_EACH (symbol, binary->symbols)
    {
      const struct loaded_section *section
          = binary_section_at (binary, symbol->address);
      uint64_t end = section->address + section->size;
      if (symbol != &arrlast (binary->symbols) && symbol[1].address < end)
        end = symbol[1].address;
      if (symbol->size == 0 || symbol->size > end - symbol->address)
        symbol->size = end - symbol->address;
    }
}

/* If NAME is that of a cold part, "F.cold" or "F.cold.N", return the length of
   F; else 0.  */
static size_t
hot_name_length (const char *name)
{
  const char *suffix = strstr (name, ".cold");
  if (!suffix)
    return 0;
  const char *rest = suffix + strlen (".cold");
  return rest[strspn (rest, ".0123456789")] ? 0 : suffix - name;
}

/* Link the cold part among PARTS, which is from FILE unless ANY_FILE, to the
   function HOT.  */
static void
link_parts (struct symbol *hot, struct symbol **parts, const char *file,
            bool any_file)
{
  ARRAY_FOR_EACH (part, parts)
    if (!hot->cold_part && !hot->hot_part && *part != hot && !(*part)->hot_part
        && !(*part)->cold_part && (any_file || (*part)->file == file))
      {
        hot->cold_part = *part;
        (*part)->hot_part = hot;
      }
}

/* FUNCTIONS still has each alias on its own.  */
static void
link_cold_parts (struct binary *binary, const struct symbol *functions)
{
  SCOPED (map) parts_by_name = { 0 };
  AUTO_ARRAY void ***lists = NULL;
  ARRAY_FOR_EACH (symbol, binary->symbols)
    {
      size_t length = hot_name_length (symbol->name);
      if (!length)
        continue;
      void **list = map_slot (&parts_by_name, symbol->name, length);
      struct symbol **parts = *list;
      if (!parts)
        arrput (lists, list);
      arrput (parts, symbol);
      *list = parts;
    }

  /* Static functions may share a name, so they choose first, by file.  */
  for (int any_file = 0; lists && any_file <= 1; any_file++)
    ARRAY_FOR_EACH (function, functions)
      {
        struct symbol **parts
            = map_find_string (&parts_by_name, function->name);
        if (parts && any_file == !function->file)
          link_parts (LAST_UP_TO (binary->symbols, function->address), parts,
                      function->file, any_file);
      }
  ARRAY_FOR_EACH (list, lists)
    free_array_at (*list);
}

/* A linker may make local what it does not export.  GNU ld then lists that
   apart, but the others mix it with the static functions.  */
static bool
files_mean_static (const struct binary *binary,
                   const struct symbol_table *table)
{
  bool has_files = false;
  size_t n_global = 0;
  for (size_t i = 0; i < table->count; i++)
    {
      GElf_Sym symbol;
      const char *name = symbol_table_read (table, i, &symbol);
      bool is_file = GELF_ST_TYPE (symbol.st_info) == STT_FILE;
      if (is_file && !*name && has_files)
        return true;
      has_files |= is_file;
      n_global += GELF_ST_BIND (symbol.st_info) != STB_LOCAL;
    }
  const struct elf_file *file = &binary->program;
  Elf_Scn *exported = elf_file_section_of_type (file, SHT_DYNSYM);
  return has_files && n_global > symbol_table_open (file, exported).count;
}

struct error *
symbols_read (struct binary *binary)
{
  struct symbol_table table = fullest_table (binary);
  AUTO_ARRAY struct symbol *functions = NULL;
  struct error *err = list_functions (binary, &table, &functions);
  if (err)
    return err;
  ARRAY_SORT (functions, compare_symbols);
  binary->symbols = merge_aliases (functions);
  fit_sizes (binary);
  link_cold_parts (binary, functions);
  binary->files_mean_static = files_mean_static (binary, &table);
  return NULL;
}

const struct symbol *
binary_symbols (const struct binary *binary)
{
  return binary->symbols;
}

const struct symbol *
binary_symbol_at (const struct binary *binary, uint64_t address)
{
  const struct symbol *symbol = LAST_UP_TO (binary->symbols, address);
  return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}
