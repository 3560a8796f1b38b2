/* Constructors, destructors, virtual calls and thunks.  */
/* { dg-afdo-count -O2 } */
/* { dg-do run } */
#include <marks.h>

struct base
{
  int value;
  base (int i) : value (i) { if (i % 10) yes (); }
  ~base () { if (value % 5 == 0) no (); }
};

OPAQUE void
inlined (int i)
{
  base object (i);
}
/* { dg-final { calls _Z7inlinedi yes 9000 no 2000 } } */

/* With a virtual base, the variants of its constructor differ.  */
struct empty {};
struct middle : virtual empty
{
  __attribute__ ((noinline)) middle (int i) { if (i % 4) yes (); }
};
struct derived : middle { derived (int i) : middle (i) {} };

OPAQUE void
variants (int i)
{
  middle complete (i);
  derived part (4 * i + (i % 5 == 0));
}
/* { dg-final { calls _ZN6middleC1Ei yes 7500 } } */
/* { dg-final { calls _ZN6middleC2Ei yes 2000 } } */

struct left { virtual void other () {} long padding; };
struct right
{
  virtual void act () { no (); }
  virtual ~right () { step (); }
  static void *operator new (__SIZE_TYPE__) { static long room[4]; return room; }
  static void operator delete (void *) {}
};
struct both : left, right { void act () override; ~both () { step (); } };
OPAQUE void both::act () { yes (); }

OPAQUE void
dispatch (right *object)
{
  object->act ();
  delete object;
}
/* { dg-final { scan-ipa-dump {promoted to _ZThn\d+_N4both3actEv} afdo } } */
/* { dg-final { scan-ipa-dump {promoted to _ZN5right3actEv: 2\d} afdo } } */
/* { dg-final { scan-ipa-dump {promoted to _ZN5rightD0Ev: 2\d} afdo } } */
/* { dg-final { entries _ZN4both3actEv 7500 } } */

int
main ()
{
  REPEAT (inlined (i));
  REPEAT (variants (i));
  REPEAT (dispatch (i % 4 ? new both : new right));
}
