/* Hot code stays hot where a path that never ran joins it.  */
/* { dg-afdo-profile forwarder.txt } */
/* { dg-additional-options "-fdump-tree-optimized-blocks-details" } */

int rare (int), work (int, int), more (int);

int
lookup (int *flags, int key, int hash)
{
  if (flags[0]
      && flags[1] && rare (key) && flags[2])
    {
      key = rare (key + 1);
      hash = 0;
    }
  if (key)
    hash = work (key, hash);
  return more (hash) + work (hash, key);
}
/* { dg-final { scan-tree-dump-not {Invalid sum} optimized } } */
/* { dg-final { scan-assembler-not {^lookup\.cold:.*\mmore\M} } } */
