/* A name whose type does not fit is never promoted.  */
/* { dg-afdo-profile promotion-types.txt } */
/* { dg-additional-options "-fdump-ipa-afdo" } */

int fits (int i, char *text) { return i + *text; }
int fewer (int i) { return i; }
int real_argument (double d, char *text) { return d + *text; }
double real_result (int i, char *text) { return i + *text; }
int variadic (int i, ...) { return i; }
__attribute__ ((error ("no"))) int diagnosed (int i, char *text) { return i; }

int
caller (int (*function) (int, char *))
{
  int sum = function (1, "");
  return sum + function (2, "");
}
/* { dg-final { scan-ipa-dump-times {: promoted to} 1 afdo } } */
/* { dg-final { scan-ipa-dump {: promoted to fits} afdo } } */
/* { dg-final { scan-ipa-dump-times {not promoted to \w+: its type does not fit} 4 afdo } } */
/* { dg-final { scan-ipa-dump {not promoted to diagnosed} afdo } } */
/* { dg-final { scan-ipa-dump {not promoted to absent: this unit does not have it} afdo } } */
