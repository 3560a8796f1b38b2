"""The targets table: the plugin against its rivals and against no profile.
It measures nothing, but is worked out from the payoff and uncovered tables.
SPDX-License-Identifier: GPL-3.0-or-later"""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import results
from payoff import split_by_size
from results import Results, markdown
from variants import BASELINE, CLANG_PGO, PROFILE_USE, VARIANTS, with_bolt

# The figures of one program, by variant.
Figures = Mapping[str, Mapping[str, Any]]

OURS = VARIANTS["plugin-lookahead"]
COMPACT = VARIANTS["compact-lookahead"]


def load(directory: Path) -> Results:
    figures = results.load(directory / "payoff.json")
    uncovered = results.load(directory / "uncovered.json")
    for program, variants in figures.items():
        for name, own in variants.items():
            if name in uncovered.get(program, {}):
                own["uncovered"] = uncovered[program][name]["ratios"]
    return figures


def _value(figures: Figures, name: str, figure: str) -> float:
    value = figures[name][figure]
    # The baseline is not raced against itself.
    return float(median(value or [1]) if isinstance(value, list) else value)


def _ratio(figure: str, names: tuple[str, ...],
           figures: Figures) -> float | None:
    """FIGURE of the first of NAMES over the largest of the others'."""
    if not all(figure in figures.get(name, ()) for name in names):
        return None
    own, *others = (_value(figures, name, figure) for name in names)
    return own / max(others)


ROWS: dict[str, tuple[Callable[[Figures], float | None], str]] = {
    label: (partial(_ratio, figure, tuple(v.name for v in variants)), target)
    for label, figure, variants, target in (
        ("Speed over GCC's PGO", "ratios", (OURS, PROFILE_USE), "each ≥ -2%"),
        ("or that with BOLT, if faster", "ratios",
         (OURS, PROFILE_USE, with_bolt(PROFILE_USE)), "≥ +3%"),
        ("Speed over Clang's PGO, likewise", "ratios",
         (OURS, CLANG_PGO, with_bolt(CLANG_PGO)), "≥ 0"),
        ("What BOLT still gains", "ratios", (with_bolt(OURS), OURS),
         "large: < +1%"),
        ("Uncovered work, speed over no profile", "uncovered",
         (OURS, BASELINE), "each ≥ -3%"),
        ("Size over no profile", "text_bytes", (OURS, BASELINE),
         "≤ 0; at -O2, ≤ +10%"),
        ("Compact, speed over GCC's PGO", "ratios", (COMPACT, PROFILE_USE),
         "≥ 0"),
        ("Compact, size over GCC's PGO", "text_bytes", (COMPACT, PROFILE_USE),
         "≤ 0"),
        ("Compile time over GCC's PGO", "compile_seconds", (OURS, PROFILE_USE),
         "≤ +10%"))}


def render(figures: Results) -> str:
    averaged, apart = split_by_size(figures)
    rows = []
    for label, (ratio, target) in ROWS.items():
        small, large = (list(map(ratio, group.values()))
                        for group in (averaged, apart))
        known = [value for value in small if value]
        values = [*small, geometric_mean(known) if known else None, *large]
        if any(values):
            rows.append([label, target, *(f"{value - 1:+.1%}" if value else ""
                                          for value in values)])
    return markdown([OURS.name, "Target", *averaged, "Mean", *apart], rows, 2)
