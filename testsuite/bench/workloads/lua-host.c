/* Run a Lua script in a shared library, as a program that embeds Lua does.
   Usage: lua-host SCRIPT ARGUMENT...
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <lauxlib.h>
#include <lualib.h>

int
main (int argc, char **argv)
{
  lua_State *lua = luaL_newstate ();
  luaL_openlibs (lua);
  lua_newtable (lua);
  for (int i = 2; i < argc; i++)
    {
      lua_pushstring (lua, argv[i]);
      lua_rawseti (lua, -2, i - 1);
    }
  lua_setglobal (lua, "arg");
  return luaL_dofile (lua, argv[1]);
}
