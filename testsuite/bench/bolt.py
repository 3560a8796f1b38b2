"""Optimize a linked program with BOLT, from exact counts of its branches.
SPDX-License-Identifier: GPL-3.0-or-later"""

from pathlib import Path

from process import Jobs
from workload import Workload, make_output_directory

BOLT = "llvm-bolt-22"
MERGE = "merge-fdata-22"

# What BOLT's manual recommends.
OPTIONS = ("-reorder-blocks=ext-tsp", "-reorder-functions=cdsort",
           "-split-functions", "-split-all-cold", "-split-eh", "-dyno-stats")


def optimize(jobs: Jobs, binary: Path, training: Workload, into: Path) -> None:
    """Leave the new BINARY in the directory INTO, with BOLT's log."""
    instrumented = into / binary.name
    counts = make_output_directory(into / "counts")
    jobs.run([BOLT, binary, "-o", instrumented, "-instrument",
              f"-instrumentation-file={counts / 'run'}",
              "-instrumentation-file-append-pid"])
    training.train(jobs, instrumented)
    merged = into / "counts.fdata"
    jobs.run([MERGE, "-o", merged, *sorted(counts.iterdir())])
    step = jobs.run([BOLT, binary, "-o", into / binary.name,
                     f"-data={merged}", *OPTIONS])
    (into / "log").write_text(step.output.decode() + step.messages)
