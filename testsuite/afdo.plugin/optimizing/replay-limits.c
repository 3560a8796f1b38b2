/* Whatever a profile says, only legal calls are inlined, and replay ends.  */
/* { dg-afdo-profile replay-limits.txt } */
/* { dg-additional-options "-fno-early-inlining -fdump-ipa-afdo" } */
#include <marks.h>
#include <setjmp.h>

void absent (void), fill (char *);
__attribute__ ((weak)) void weak (void) { step (); }
__attribute__ ((noinline)) void forbidden (void) { step (); }
__attribute__ ((optimize ("wrapv"))) void wrapping (void) { step (); }
void jumping (void) { jmp_buf buffer; setjmp (buffer); }
void roomy (void) { char room[100000]; fill (room); }

void
caller (void)
{
  absent (); /* { dg-final { scan-ipa-dump {not inlined absent: this unit has no body} afdo } } */
  weak (); /* { dg-final { scan-ipa-dump {not inlined weak: the link may replace it} afdo } } */
  forbidden (); /* { dg-final { scan-ipa-dump {not inlined forbidden: it cannot be} afdo } } */
  wrapping (); /* { dg-final { scan-ipa-dump {not inlined wrapping: its options differ} afdo } } */
  jumping (); /* { dg-final { scan-ipa-dump {not inlined jumping: it cannot be} afdo } } */
  roomy (); /* { dg-final { scan-ipa-dump {not inlined roomy: the caller's stack} afdo } } */
}

void pong (int);
void ping (int i) { if (i) pong (i - 1); step (); }
void pong (int i) { if (i) ping (i - 1); step (); }
/* { dg-final { scan-ipa-dump {not inlined p.ng: it is recursive} afdo } } */

/* A call of the alias would not look like one of the profile's target.  */
void original (void) { step (); }
void alias (void) __attribute__ ((alias ("original")));
void indirect (void (*function) (void)) { function (); }
/* { dg-final { scan-ipa-dump-not {^indirect, line \d+: promoted.*^indirect, line \d+: promoted} afdo } } */
