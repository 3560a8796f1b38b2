"""Seeded generators of the files that the workloads read.
SPDX-License-Identifier: GPL-3.0-or-later"""

import bz2
import string
import struct
from random import Random


def _words(random: Random, count: int) -> list[str]:
    return ["".join(random.choices(string.ascii_lowercase,
                                   k=random.randint(2, 9)))
            for _ in range(count)]


def server_log(seed: int, lines: int) -> bytes:
    """Text with a skewed vocabulary, numbers and repeated phrases."""
    random = Random(seed)
    vocabulary = _words(random, 3000)

    def phrase(length: int) -> list[str]:
        return [vocabulary[int(len(vocabulary) ** random.random()) - 1]
                for _ in range(length)]

    return "".join(
        f"{line * 37 + random.randrange(37):09} /{'/'.join(phrase(2))} "
        f"{random.choice((200, 200, 200, 304, 404))} "
        f"{' '.join(phrase(random.randint(2, 12)))}\n"
        for line in range(lines)).encode()


def compressed_log(seed: int, lines: int) -> bytes:
    return bz2.compress(server_log(seed, lines))


def periodic_table(seed: int, copies: int) -> bytes:
    """Binary data so repetitive that bzip2 turns to its fallback sort."""
    random = Random(seed)
    row = struct.pack("<500d", *(random.random() for _ in range(500)))
    return row * copies


NINJA_RULES = """\
cflags = -O2 -Wall
rule generate
  command = generate $out
rule cxx
  command = c++ -MD -MF $out.d $cflags $defines $includes -c $in -o $out
  description = CXX $out
rule archive
  command = rm -f $out && ar rcs $out $in
rule link
  command = c++ $ldflags -o $out $in
"""


def ninja_manifest(seed: int, libraries: int) -> bytes:
    """The build file of a project with many libraries and their tests."""
    random = Random(seed)
    lines = [NINJA_RULES]
    archives: list[str] = []
    for number, word in enumerate(_words(random, libraries)):
        name = f"{word}{number}"
        headers = [f"gen/{name}_{stem}.h" for stem in _words(random, 8)]
        lines += [f"# Library {name}", f"{name}_root = src/{name}",
                  f"build {' '.join(headers)}: generate"]
        objects = []
        for stem in sorted(set(_words(random, random.randint(5, 50)))):
            source = f"${{{name}_root}}/../{name}_{stem}.cc"
            objects.append(f"obj/{name}_{stem}.o")
            lines += [f"build {source}: phony",
                      f"build {objects[-1]}: cxx {source} | $\n    "
                      + " ".join(random.sample(headers, random.randint(1, 6))),
                      f"  defines = -DUNIT={stem} -DIN_{name.upper()}",
                      f"  includes = -Igen -I${{{name}_root}}"]
        archives.append(f"lib/lib{name}.a")
        needed = random.sample(archives, min(len(archives), 6))
        lines += [f"build {archives[-1]}: archive {' '.join(objects[1:])}",
                  f"build bin/{name}: link {objects[0]} {' '.join(needed)}"]
    return "\n".join(lines).encode() + b"\n"
