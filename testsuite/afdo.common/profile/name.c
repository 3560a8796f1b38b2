/* Tests of canonical names and lookup keys.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/name.h"
#include "testsuite/support/check.h"

struct example
{
  const char *given, *expected;
};

static void
check_examples (char *(*convert) (const char *),
                const struct example *examples)
{
  for (; examples->given; examples++)
    {
      AUTO_FREE char *result = convert (examples->given);
      CHECK_STR (result,
                 examples->expected ? examples->expected : examples->given);
    }
}

TEST (optimiser_suffixes_are_dropped)
{
  check_examples (name_canonical, (const struct example[]){
                                      { "f.part.0", "f" },
                                      { "f.constprop.12.isra.0.cold", "f" },
                                      { "f.cold.1", "f" },
                                      { "f.localalias", "f" },
                                      { "f.lto_priv.3", "f" },
                                      { "f.__uniq.77.llvm.5", "f.__uniq.77" },
                                      { "f._omp_fn.0.cold", "f._omp_fn.0" },
                                      { "inner.1.isra.0", "inner.1" },
                                      { "memcpy@@GLIBC_2.14", "memcpy" },
                                      { "f.cold@V1", "f" },
                                      { "f.colder", NULL },
                                      { "_GLOBAL__sub_I_a.part.c", NULL },
                                      { ".cold", NULL },
                                      { 0 } });
}

TEST (only_split_pieces_are_fragments)
{
  CHECK (name_is_fragment ("f.cold"));
  CHECK (name_is_fragment ("f.isra.0.part.2"));
  CHECK (!name_is_fragment ("f.isra.0"));
  CHECK (!name_is_fragment ("f.partial.0"));
  CHECK (!name_is_fragment ("cold"));
}

TEST (variants_share_a_key)
{
  check_examples (
      name_lookup_key,
      (const struct example[]){ { "_ZN1AC1Ev", "_ZN1AC2Ev" },
                                { "_ZN1AC4Ev", "_ZN1AC2Ev" },
                                { "_ZN1AD1Ev", "_ZN1AD2Ev" },
                                { "_ZN1AD0Ev", NULL },
                                { "_ZN1AC1IiEET_", "_ZN1AC2IiEET_" },
                                { "_ZN1AC1B3tagEv", "_ZN1AC2B3tagEv" },
                                { "_ZN1BCI11AEi", "_ZN1BCI21AEi" },
                                { "_ZN4XC1EC1EP3D1E", "_ZN4XC1EC2EP3D1E" },
                                { "_ZN4XC1EC2Ev", NULL },
                                { "_ZN1A3fC1Ev", NULL },
                                { "_ZZN1AC1EvEN1BC1Ev", "_ZZN1AC1EvEN1BC2Ev" },
                                { 0 } });
}

TEST (a_variant_can_be_named)
{
  AUTO_FREE char *origin = name_variant ("_ZN4XC2EC2Ev", '4');
  CHECK_STR (origin, "_ZN4XC2EC4Ev");
  CHECK (!name_variant ("_ZN1AD0Ev", '4'));
  CHECK (!name_variant ("AC1E", '4'));
}

TEST (plain_names_lose_arguments_and_serial_numbers)
{
  check_examples (name_lookup_key, (const struct example[]){
                                       { "get<std::pair<int, int> >", "get" },
                                       { "operator()<int>", "operator()" },
                                       { "operator<< <char>", "operator<<" },
                                       { "operator< <T>", "operator<" },
                                       { "operator<=><T>", "operator<=>" },
                                       { "operator<<", NULL },
                                       { "operator->", NULL },
                                       { "<lambda>", NULL },
                                       { "inner.12", "inner" },
                                       { "f._omp_fn.0", NULL },
                                       { "", NULL },
                                       { 0 } });
}
