"""Seeded mechanical edits of C and C++ sources, which keep their meaning.
SPDX-License-Identifier: GPL-3.0-or-later"""

import re
from pathlib import Path
from random import Random

# Of the lines that allow it, the share that is changed.
EDITED_SHARE = 0.1

# The address of an undefined weak symbol is null, but only the linker knows.
_DECLARATION = b"extern char bench_absent __attribute__ ((weak));"
_BRANCH = b"if (&bench_absent) __builtin_trap ();"

_STARTS_STATEMENT = re.compile(rb"\s+(if|return|for|switch)\b")
# Directives, strings, line comments and continued lines must stay whole.
_FRAGILE = re.compile(rb"""[#"'\\]|//""")
_SPLIT_POINT = re.compile(rb"(?<=,) | (?=&&|\|\|)")


def edit_tree(tree: Path) -> None:
    random = Random(1)
    for path in sorted(tree.rglob("*")):
        if path.suffix in (".c", ".cc", ".cpp", ".h") and path.is_file():
            path.write_bytes(edit_text(path.read_bytes(), random,
                                       add_branches=path.suffix != ".h"))


def edit_text(text: bytes, random: Random, add_branches: bool) -> bytes:
    """Insert, delete, indent, join and split lines, and add branches."""
    lines = [_DECLARATION] if add_branches else [b""]
    for line in text.splitlines():
        if random.random() < EDITED_SHARE and not lines[-1].endswith(b"\\"):
            lines[-1:] = random.choice(
                _rewrites(lines[-1], line, random, add_branches))
        else:
            lines.append(line)
    return b"\n".join(lines) + b"\n"


def _rewrites(above: bytes, line: bytes, random: Random,
              add_branches: bool) -> list[list[bytes]]:
    """The lists of lines that may stand for ABOVE and LINE."""
    if not line.strip():
        return [[above]]
    choices = [[above, *[b""] * random.randint(1, 5), line],
               [above, b"  " + line]]
    if _FRAGILE.search(above + line):
        return choices
    choices.append([above + b" " + line.lstrip()])
    if _SPLIT_POINT.search(line):
        choices.append([above, *_SPLIT_POINT.split(line, 1)])
    if (add_branches and above.endswith((b";", b"{"))
            and _STARTS_STATEMENT.match(line)):
        indentation = line[:-len(line.lstrip())]
        choices += 4 * [[above, indentation + _BRANCH, line]]
    return choices
