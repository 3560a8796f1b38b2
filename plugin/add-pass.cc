/* Add passes to GCC's.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"

namespace
{

class pass_ipa : public ipa_opt_pass_d
{
public:
  pass_ipa (bool (*gate) (), ipa_pass pass)
      : ipa_opt_pass_d (
          { IPA_PASS, pass.name, pass.group, TV_IPA_PROFILE, 0, 0, 0, 0, 0 },
          g, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, 0, nullptr,
          nullptr),
        m_gate (gate), m_run (pass.run)
  {
  }

  bool
  gate (function *) override
  {
    return m_gate ();
  }

  unsigned
  execute (function *) override
  {
    m_run ();
    return 0;
  }

private:
  bool (*m_gate) ();
  void (*m_run) ();
};

/* BASE is the class of the passes of TYPE.  */
template <class base, opt_pass_type type> class pass_function : public base
{
public:
  explicit pass_function (function_pass pass)
      : base ({ type, pass.name, OPTGROUP_NONE, TV_IPA_AUTOFDO, PROP_cfg, 0, 0,
                0, 0 },
              g),
        m_pass (pass)
  {
  }

  opt_pass *
  clone () override
  {
    return new pass_function (m_pass);
  }

  bool
  gate (function *fun) override
  {
    return m_pass.gate (fun);
  }

  unsigned
  execute (function *fun) override
  {
    m_pass.run (fun);
    return 0;
  }

private:
  function_pass m_pass;
};

} // namespace

void
add_link_pass (const char *name, pass_positioning_ops where, const char *other,
               void (*run) ())
{
  auto gate = [] { return in_lto_p; };
  register_pass_info pass
      = { new pass_ipa (gate, { "*afdo_link", OPTGROUP_NONE, run }), other, 1,
          where };
  register_callback (name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &pass);
}

void
add_ipa_pass (const char *name, pass_positioning_ops where, const char *other,
              ipa_pass pass)
{
  auto gate = [] { return profile_info != nullptr; };
  register_pass_info info = { new pass_ipa (gate, pass), other, 1, where };
  register_callback (name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

void
add_function_pass (const char *name, pass_positioning_ops where,
                   const char *other, int instance, function_pass pass)
{
  register_pass_info info
      = { new pass_function<gimple_opt_pass, GIMPLE_PASS> (pass), other,
          instance, where };
  register_callback (name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

void
add_rtl_pass (const char *name, pass_positioning_ops where, const char *other,
              int instance, function_pass pass)
{
  register_pass_info info = { new pass_function<rtl_opt_pass, RTL_PASS> (pass),
                              other, instance, where };
  register_callback (name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}
