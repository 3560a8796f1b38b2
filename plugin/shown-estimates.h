/* Show one pass of GCC higher estimates of the trips of loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_SHOWN_ESTIMATES_H
#define AFDO_PLUGIN_SHOWN_ESTIMATES_H

class shown_estimates
{
public:
  /* Give LOOP, which has a lower estimate, that of TRIPS.  */
  void raise (class loop *loop, HOST_WIDE_INT trips);

  /* Give the loops of FUN their estimates back.  Return those whose estimates
     the pass has changed, which keep them.  */
  std::vector<class loop *> restore (function *fun);

private:
  struct raised_loop
  {
    int number;
    HOST_WIDE_INT estimate, shown;
  };
  std::vector<raised_loop> m_loops;
};

#endif
