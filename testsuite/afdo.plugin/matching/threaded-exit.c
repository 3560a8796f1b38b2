/* A function keeps its entries, though the recorded binary left its loop by a
   threaded jump that passes the loop's test by.  */
/* { dg-afdo-count -O2 } */
#include <marks.h>

OPAQUE void
escape (const char *text)
{
  while (*text)
    {
      while (*text > '&')
        text++;
      step ();
      switch (*text)
        {
        case 0:
          break;
        case '&':
          yes ();
          text++;
          break;
        default:
          no ();
          text++;
        }
    }
}
/* { dg-final { entries escape 10000 } } */

int
main (void)
{
  REPEAT (escape (i % 20 ? "word" : "a&b"));
}
