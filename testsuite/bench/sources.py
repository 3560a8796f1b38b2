"""Source trees: Debian's, and copies with seeded mechanical edits.
SPDX-License-Identifier: GPL-3.0-or-later"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import edits
from cache import Cache, digest
from process import BenchError, Command, Jobs, run
from programs import WORKLOADS, Program
from variants import Revision


def source_tree(cache: Cache, jobs: Jobs, program: Program,
                revision: Revision) -> Path:
    """Return the top of the sources of PROGRAM at REVISION."""
    package = (program.earlier_release if revision is Revision.RELEASE
               else program.package)
    name, _, release = package.partition("/")

    def fetch(into: Path) -> None:
        with TemporaryDirectory() as state:
            apt_get = (_apt_get(jobs, release, Path(state)) if release
                       else ["apt-get"])
            jobs.run([*apt_get, "source", "-qq", name], into)
        tree, = (path for path in into.iterdir() if path.is_dir())
        jobs.run(["sh", "-c", program.preparation], tree.rename(into / "tree"))

    fetched = cache.entry(f"package-{name}{release}", program.preparation,
                          fetch)
    edited = revision is Revision.EDITED

    def complete(into: Path) -> None:
        shutil.copytree(fetched / "tree", into, dirs_exist_ok=True)
        for driver in program.drivers:
            shutil.copy(WORKLOADS / driver, into)
        if edited:
            edits.edit_tree(into)

    drivers = [digest(WORKLOADS / driver) for driver in program.drivers]
    return cache.entry(
        f"source-{program.name}",
        (fetched.name, drivers, edited and digest(Path(edits.__file__))),
        complete, f"sources/{program.name}-{revision.name.lower()}")


def _apt_get(jobs: Jobs, release: str, state: Path) -> Command:
    """Return an apt-get that knows the sources of Debian's RELEASE, by the
    system's own mirror.  It keeps its lists in the directory STATE."""
    mirrors = run(["apt-get", "indextargets", "--format", "$(REPO_URI)",
                   "Created-By: Sources", "Label: Debian"]).output.split()
    if not mirrors:
        raise BenchError("APT has no deb-src entry for Debian; add one and "
                         "run 'apt-get update'")
    (state / "lists" / "partial").mkdir(parents=True)
    entry = state / "sources.list"
    entry.write_text(f"deb-src {mirrors[0].decode()} {release} main\n")
    command = ["apt-get", f"-oDir::Etc::SourceList={entry}",
               "-oDir::Etc::SourceParts=-", f"-oDir::Cache={state}",
               f"-oDir::State::Lists={state / 'lists'}"]
    jobs.run([*command, "update", "-qq"])
    return command
