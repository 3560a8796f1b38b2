"""Time Debian's packages beside their rebuilds.  Each argument is a directory
into which one build of the packages was unpacked.  afdo must be on PATH.
SPDX-License-Identifier: GPL-3.0-or-later"""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from estimates import gain
from process import BenchError, Command, run
from programs import WORKLOADS
from results import markdown
from timing import Timer

LIBRARIES = "usr/lib/x86_64-linux-gnu"
# The training has the seed 1.
LUA_RUNS = ("tasks.lua usual 60 2", "tasks.lua other 100 3")
PERL_RUNS = ("tasks.pl usual 8 2", "tasks.pl other 8 3")


@dataclass(frozen=True)
class Subject:
    """A program or library, and how to start it from an unpacked build."""

    file: str
    start: Callable[[Path], Command]
    runs: tuple[str, ...]


def lua_host(scratch: Path, library: str, root: Path) -> Command:
    host = scratch / library
    if not host.exists():
        run(["gcc", "-O2", WORKLOADS / "lua-host.c", "-o", host,
             f"-I{root}/usr/include/lua5.4", f"-L{root}/{LIBRARIES}",
             f"-I{root}/usr/include/x86_64-linux-gnu", f"-l{library}"])
    return [host]


def perl(program: str, root: Path) -> Command:
    return [root / program, f"-I{root}/{LIBRARIES}/perl/5.36",
            f"-I{root}/usr/share/perl/5.36"]


def subjects(scratch: Path) -> Iterator[Subject]:
    lua = "usr/bin/lua5.4"
    yield Subject(lua, lambda root: [root / lua], LUA_RUNS)
    for library in "lua5.4", "lua5.4-c++":
        yield Subject(f"{LIBRARIES}/lib{library}.so.0",
                      partial(lua_host, scratch, library), LUA_RUNS)
    yield Subject("usr/bin/perl", partial(perl, "usr/bin/perl"), PERL_RUNS)
    yield Subject(f"{LIBRARIES}/libperl.so.5.36",
                  partial(perl, "usr/bin/perl5.36-x86_64-linux-gnu"),
                  PERL_RUNS)


def speed_up(subject: Subject, arguments: str, roots: tuple[Path, Path],
             rounds: int) -> str:
    shipped, rebuilt = (
        shlex.join(["env", f"LD_LIBRARY_PATH={root}/{LIBRARIES}",
                    *map(str, subject.start(root)), *arguments.split()])
        for root in roots)
    if len({run(["sh", "-c", command], WORKLOADS).output
            for command in (shipped, rebuilt)}) > 1:
        raise BenchError(f"{roots[1] / subject.file} prints other results "
                         f"for {arguments}; it may be miscompiled")
    ratios = Timer(Path("afdo"), races=True).ratios(shipped, rebuilt,
                                                    WORKLOADS, rounds)
    interval = gain([ratios])
    return f"{interval.value:+.1%} ±{100 * interval.margin:.1f}"


def row(subject: Subject, roots: tuple[Path, Path], rounds: int) -> list[str]:
    sizes = [(root / subject.file).stat().st_size for root in roots]
    return [f"`{Path(subject.file).name}`",
            *(speed_up(subject, arguments, roots, rounds)
              for arguments in subject.runs),
            *(f"{size / 1000:,.0f} kB" for size in sizes)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\nSPDX")[0])
    parser.add_argument("shipped", type=Path)
    parser.add_argument("rebuilt", type=Path)
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    roots = options.shipped.resolve(), options.rebuilt.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row(subject, roots, options.rounds)
                for subject in subjects(Path(scratch))
                if all((root / subject.file).exists() for root in roots)]
    if not rows:
        raise BenchError("the two directories have no Lua or Perl in common; "
                         "unpack the packages with 'dpkg-deb --extract'")
    print(markdown(["File", "Like work", "Uncovered work", "Shipped size",
                    "Rebuilt size"], rows), end="")


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"rebuilds.py: {error}")
