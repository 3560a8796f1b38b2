# Check the includes of the sources against the layers.  The first argument is
# layers.txt, and the others are the sources.
# SPDX-License-Identifier: GPL-3.0-or-later

function layer_of(path,    part) {
  return split(path, part, "/") > 2 ? part[1] "/" part[2] : part[1]
}

# A header and the source file of its name are one module.
function module_of(path) {
  sub(/\.[a-z]+$/, "", path)
  return path
}

function complain(place, text) {
  print place ": " text >"/dev/stderr"
  failed = 1
}

function may_include(from, to) {
  return layer[to] <= layer[from] && from ~ "^(" users[to] ")"
}

# Search depth first.  ROUTE names the modules that are open.
function find_cycles(module, route,    i) {
  if (state[module] == "open")
    complain(module, "includes close a cycle:" \
             substr(route, index(route, " " module " ")) module)
  if (state[module])
    return
  state[module] = "open"
  for (i = 1; i <= n_includes[module]; i++)
    find_cycles(includes[module, i], route module " ")
  state[module] = "done"
}

FNR == NR {
  if (NF && $1 !~ /^#/) {
    layer[$1] = FNR
    users[$1] = NF > 1 ? $2 : "."
  }
  next
}

FNR == 1 {
  from = layer_of(FILENAME)
  module = modules[++n_modules] = module_of(FILENAME)
  if (!(from in layer))
    complain(FILENAME, "its folder is not listed in " ARGV[1])
}

/^# *include "/ && from in layer {
  split($0, part, "\"")
  to = layer_of(part[2])
  if (part[2] ~ /\.\.\//)
    complain(FILENAME ":" FNR, "name " part[2] " from the top of the tree")
  if (!(to in layer))
    next
  if (!may_include(from, to))
    complain(FILENAME ":" FNR, from " may not include " part[2] "; see " \
             ARGV[1])
  if (module_of(part[2]) != module)
    includes[module, ++n_includes[module]] = module_of(part[2])
}

END {
  for (m = 1; m <= n_modules; m++)
    find_cycles(modules[m], " ")
  exit failed
}
