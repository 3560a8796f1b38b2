"""The tables that the benchmark can make.
SPDX-License-Identifier: GPL-3.0-or-later"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import accuracy
import compile_cost
import contexts
import converter_cost
import payoff
import stale
from pipeline import Pipeline
from results import Results
from selection import Selection


@dataclass(frozen=True)
class Table:
    measure: Callable[[Pipeline, Selection], Results]
    render: Callable[[Results], str]
    # What is printed after a run but left out of the manual.
    render_details: Callable[[Results], str] = lambda results: ""


TABLES = {
    "payoff": Table(payoff.measure, payoff.render),
    "uncovered": Table(partial(payoff.measure, workload="uncovered"),
                       payoff.render_speed),
    "stale": Table(stale.measure, stale.render),
    "releases": Table(stale.measure_releases, stale.render),
    "contexts": Table(contexts.measure, payoff.render),
    "accuracy": Table(accuracy.measure, accuracy.render,
                      accuracy.render_worst),
    "converter": Table(converter_cost.measure, converter_cost.render),
    "compile": Table(compile_cost.measure_share, compile_cost.render_share),
    "large-profile": Table(compile_cost.measure_large_profile,
                           compile_cost.render_large_profile),
    "solver": Table(compile_cost.measure_solver, compile_cost.render_solver),
}
