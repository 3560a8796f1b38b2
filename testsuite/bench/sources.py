"""Source trees: Debian's, and copies with seeded mechanical edits.
SPDX-License-Identifier: GPL-3.0-or-later"""

import re
import shutil
from pathlib import Path
from random import Random

from cache import Cache, digest
from process import Jobs
from programs import WORKLOADS, Program
from variants import Revision

# A line that ends a statement or declaration, outside any macro.
_STATEMENT_END = re.compile(rb"^[ \t]+[^#*/\s].*;\r?\n", re.MULTILINE)
_EDITED_SHARE = 0.1


def source_tree(cache: Cache, jobs: Jobs, program: Program,
                revision: Revision) -> Path:
    """Return the top of the sources of PROGRAM at REVISION."""
    package = (program.previous_package if revision is Revision.PREVIOUS
               else program.package)

    def fetch(into: Path) -> None:
        jobs.run(["apt-get", "source", "-qq", package], into)
        tree, = (path for path in into.iterdir() if path.is_dir())
        jobs.run(["sh", "-c", program.preparation], tree.rename(into / "tree"))

    fetched = cache.entry(f"package-{package}", program.preparation, fetch)
    edited = revision is Revision.EDITED

    def complete(into: Path) -> None:
        shutil.copytree(fetched / "tree", into, dirs_exist_ok=True)
        for driver in program.drivers:
            shutil.copy(WORKLOADS / driver, into)
        if edited:
            _edit_tree(into)

    drivers = [digest(WORKLOADS / driver) for driver in program.drivers]
    return cache.entry(
        f"source-{program.name}",
        (fetched.name, drivers, edited and digest(Path(__file__))), complete,
        f"sources/{program.name}-{revision.name.lower()}")


def _edit_tree(tree: Path) -> None:
    """Move code about within its functions, without changing its meaning."""
    random = Random(1)

    def edit(line: re.Match[bytes]) -> bytes:
        if random.random() >= _EDITED_SHARE:
            return line[0]
        return random.choice((line[0] + b"\n" * random.randint(1, 5),
                              b"  " + line[0]))

    for path in sorted(tree.rglob("*")):
        if path.suffix in (".c", ".cc", ".cpp", ".h") and path.is_file():
            path.write_bytes(_STATEMENT_END.sub(edit, path.read_bytes()))
