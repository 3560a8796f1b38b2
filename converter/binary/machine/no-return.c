/* Calls that never return.  The functions of the C and C++ libraries are known
   by name; any other returns if it has a return instruction or ends by jumping
   to one that does.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/decoder.h"

#include "converter/binary/internal.h"

/* The longest chain of tail calls that is followed.  */
#define MAX_DEPTH 32

/* The most instructions in an entry of the procedure linkage table.  */
#define MAX_STUB_LENGTH 6

enum verdict
{
  UNDECIDED,
  RETURNS,
  NEVER_RETURNS
};

static bool
name_never_returns (const char *name)
{
  static const char names[]
      = " abort exit _exit _Exit quick_exit thrd_exit pthread_exit"
        " err errx verr verrx longjmp _longjmp siglongjmp __longjmp_chk"
        " __assert __assert_fail __assert_perror_fail __chk_fail"
        " __fortify_fail __stack_chk_fail __libc_start_main"
        " __pthread_unwind_next _Unwind_Resume __cxa_throw __cxa_rethrow"
        " __cxa_bad_cast __cxa_bad_typeid __cxa_call_terminate"
        " __cxa_call_unexpected __cxa_throw_bad_array_new_length"
        " _ZSt9terminatev _ZSt21__glibcxx_assert_failPKciS0_S0_"
        " _ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE"
        " _gfortran_runtime_error _gfortran_runtime_error_at"
        " _gfortran_os_error_at _gfortran_stop_string _gfortran_stop_numeric"
        " panic fortify_panic ";
  if (!name)
    return false;
  /* std::__throw_length_error and its kin.  */
  if (starts_with (name, "_ZSt") && strstr (name, "__throw_"))
    return true;
  size_t length = strcspn (name, "@ ");
  for (const char *at = names; length && (at = strchr (at, ' ')); at++)
    if (strncmp (at + 1, name, length) == 0 && at[1 + length] == ' ')
      return true;
  return false;
}

static bool target_returns (const struct binary *binary,
                            const struct instruction *instruction,
                            const struct effect *effect, int depth);

static bool
is_within (const struct symbol *symbol, uint64_t address)
{
  return symbol && address - symbol->address < symbol->size;
}

/* Whether control can get back to the caller from PART of FUNCTION.  */
static bool
part_returns (const struct binary *binary, const struct symbol *function,
              const struct symbol *part, int depth)
{
  struct instruction instruction = { 0 };
  struct effect effect = { 0 };
  uint64_t end = part->address + part->size;
  for (uint64_t at = part->address; at < end;)
    {
      at = decode_at (binary, at, end, &instruction, &effect);
      bool jumps = instruction.control == CONTROL_JUMP
                   || instruction.control == CONTROL_CONDITIONAL
                   || instruction.control == CONTROL_INDIRECT_JUMP;
      if (instruction.control == CONTROL_RETURN
          || (jumps && !is_within (function, instruction.target)
              && !is_within (function->cold_part, instruction.target)
              && target_returns (binary, &instruction, &effect, depth + 1)))
        return true;
    }
  /* Assembly may run on into the next symbol.  */
  return instruction.control == CONTROL_NEXT
         || instruction.control == CONTROL_CONDITIONAL;
}

static bool
function_returns (const struct binary *binary, const struct symbol *function,
                  int depth)
{
  struct binary_cache *cache = binary->cache;
  if (!cache->returns)
    cache->returns = XCNEWVEC (unsigned char, arrlenu (binary->symbols));
  unsigned char *verdict = &cache->returns[function - binary->symbols];
  if (*verdict == UNDECIDED && depth < MAX_DEPTH)
    {
      /* The safe answer stands while a cycle is being followed.  */
      *verdict = RETURNS;
      const struct symbol *cold = function->cold_part;
      if (name_never_returns (function->name)
          || !(part_returns (binary, function, function, depth)
               || (cold && part_returns (binary, function, cold, depth))))
        *verdict = NEVER_RETURNS;
    }
  return *verdict != NEVER_RETURNS;
}

/* Return the address of the pointer that the linker's stub at ADDRESS jumps
   through, or 0.  */
static uint64_t
stub_pointer (const struct binary *binary, uint64_t address)
{
  const struct loaded_section *section = binary_section_at (binary, address);
  if (!section)
    return 0;
  uint64_t end = section->address + section->size, page = 0;
  for (int i = 0; i < MAX_STUB_LENGTH && address < end; i++)
    {
      struct instruction instruction;
      struct effect effect;
      address = decode_at (binary, address, end, &instruction, &effect);
      if (effect.kind == EFFECT_LOAD)
        return effect.constant + (effect.base ? page : 0);
      if (instruction.control != CONTROL_NEXT)
        break;
      if (effect.kind == EFFECT_SUM)
        page = effect.constant;
    }
  return 0;
}

/* Return the relocation that names the target of INSTRUCTION, or null.  */
static const struct relocation *
import_of (const struct binary *binary, const struct instruction *instruction,
           const struct effect *effect)
{
  if (binary->relocatable)
    return relocation_within (binary, instruction->address, instruction->size);
  uint64_t pointer = 0;
  if (instruction->target)
    pointer = stub_pointer (binary, instruction->target);
  else if (effect->kind == EFFECT_LOAD && !effect->base && !effect->index)
    pointer = effect->constant;
  return pointer ? relocation_within (binary, pointer, 1) : NULL;
}

static bool
target_returns (const struct binary *binary,
                const struct instruction *instruction,
                const struct effect *effect, int depth)
{
  uint64_t target = instruction->target;
  const struct symbol *callee = binary_symbol_at (binary, target);
  /* mold gives symbols to its stubs.  */
  if (!callee || strstr (callee->name, "$plt"))
    {
      const struct relocation *import
          = import_of (binary, instruction, effect);
      if (!import)
        return true;
      if (name_never_returns (import->name))
        return false;
      target = import->target;
      callee = binary_symbol_at (binary, target);
    }
  return !callee || callee->address != target || callee->hot_part
         || function_returns (binary, callee, depth);
}

bool
call_never_returns (const struct binary *binary,
                    const struct instruction *call,
                    const struct effect *effect)
{
  return !target_returns (binary, call, effect, 0);
}
