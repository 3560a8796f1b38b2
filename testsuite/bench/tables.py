"""The tables that the benchmark can make.
SPDX-License-Identifier: GPL-3.0-or-later"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import accuracy
import bias
import compile_cost
import contexts
import converter_cost
import machine
import overhead
import payoff
import results
import stale
import stepping
import targets
from pipeline import Pipeline
from results import Results
from selection import Selection


@dataclass(frozen=True)
class Table:
    # None for a table that LOAD works out from the saved results of others.
    measure: Callable[[Pipeline, Selection], Results] | None
    render: Callable[[Results], str]
    # What is printed after a run but left out of the manual.
    render_details: Callable[[Results], str] = lambda figures: ""
    load: Callable[[Path], Results] | None = None


TABLES = {
    "payoff": Table(payoff.measure, payoff.render, payoff.render_costs),
    "uncovered": Table(partial(payoff.measure, workload="uncovered"),
                       payoff.render_speed),
    "targets": Table(None, targets.render, load=targets.load),
    "stale": Table(stale.measure, stale.render),
    "releases": Table(stale.measure_releases, stale.render),
    "contexts": Table(contexts.measure, payoff.render),
    "accuracy": Table(accuracy.measure, accuracy.render,
                      accuracy.render_details),
    "machine": Table(machine.measure, machine.render, machine.render_programs),
    "bias": Table(bias.measure, bias.render),
    "overhead": Table(overhead.measure, overhead.render),
    "stepping": Table(stepping.measure, stepping.render),
    "converter": Table(converter_cost.measure, converter_cost.render),
    "compile": Table(compile_cost.measure_share, compile_cost.render_share),
    "large-profile": Table(compile_cost.measure_large_profile,
                           compile_cost.render_large_profile),
    "solver": Table(compile_cost.measure_solver, compile_cost.render_solver),
}

DEFAULT_TABLES = ("payoff", "uncovered", "targets", "machine", "bias",
                  "overhead")


def load_table(name: str, directory: Path) -> Results:
    """The results of the table NAME that are saved in DIRECTORY."""
    load = TABLES[name].load
    return (load(directory) if load
            else results.load(directory / f"{name}.json"))
