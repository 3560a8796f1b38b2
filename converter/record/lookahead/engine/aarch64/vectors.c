/* The thread's vector registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/aarch64/vectors.h"

#include <stddef.h>
#include <sys/prctl.h>

#define FFR (N_PREDICATES - 1)
#define PREDICATES "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"
#define VECTORS PREDICATES ",16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"

/* Run INSTRUCTION for each \n of NUMBERS, with %0 at the next of ARRAY.  */
#define FOR_EACH(numbers, instruction, array)                                 \
  __asm__ volatile(".arch armv8-a+sve\n"                                      \
                   ".irp n," numbers "\n" instruction "\n"                    \
                   "add %0, %0, %1\n"                                         \
                   ".endr"                                                    \
                   : "+r"((const uint8_t *){ (array)[0] })                    \
                   : "i"(sizeof (array)[0])                                   \
                   : "memory")

static int own_size;
static struct vector_registers saved;

/* Where the values are; null if in the real registers.  */
static const struct vector_registers *stored = &saved;

void
vectors_init (void)
{
  int setting = prctl (PR_SVE_GET_VL);
  own_size = setting < 0 ? 0 : setting & PR_SVE_VL_LEN_MASK;
}

int
vector_size (void)
{
  return own_size;
}

void
vectors_start (const struct vector_registers *given)
{
  stored = given;
}

void
vectors_load (void)
{
  if (!stored)
    return;
  if (own_size)
    {
      FOR_EACH (VECTORS, "ldr z\\n, [%0]", stored->z);
      FOR_EACH ("0", "ldr p0, [%0]; wrffr p0.b", stored->p + FFR);
      FOR_EACH (PREDICATES, "ldr p\\n, [%0]", stored->p);
    }
  else
    FOR_EACH (VECTORS, "ldr q\\n, [%0]", stored->z);
  __asm__ volatile("msr fpsr, %0; msr fpcr, %1"
                   :
                   : "r"(stored->fpsr), "r"(stored->fpcr));
  stored = NULL;
}

/* The kernel discards what SVE adds to them.  */
void
cpu_before_system_call (void)
{
  if (stored)
    return;
  if (own_size)
    {
      FOR_EACH (VECTORS, "str z\\n, [%0]", saved.z);
      FOR_EACH (PREDICATES, "str p\\n, [%0]", saved.p);
      FOR_EACH ("0", "rdffr p0.b; str p0, [%0]", saved.p + FFR);
    }
  else
    FOR_EACH (VECTORS, "str q\\n, [%0]", saved.z);
  __asm__ volatile("mrs %0, fpsr; mrs %1, fpcr"
                   : "=r"(saved.fpsr), "=r"(saved.fpcr));
  stored = &saved;
}

const uint8_t *
vectors_predicate (int number)
{
  if (stored)
    return stored->p[number];
  FOR_EACH (PREDICATES, "str p\\n, [%0]", saved.p);
  return saved.p[number];
}
