"""Saved results, and Markdown tables.
SPDX-License-Identifier: GPL-3.0-or-later"""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

# The figures of one table: by program, then by variant, then by name.
Results = dict[str, dict[str, dict[str, Any]]]


def load(path: Path) -> Results:
    results: Results = json.loads(path.read_text()) if path.exists() else {}
    return results


def save(path: Path, results: Results) -> None:
    """Add RESULTS to those in PATH, replacing what was measured again."""
    merged = load(path)
    for program, variants in results.items():
        merged.setdefault(program, {}).update(variants)
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_suffix(".new")
    temporary.write_text(json.dumps(merged, indent=1) + "\n")
    temporary.replace(path)


def variant_names(results: Results) -> list[str]:
    return list(dict.fromkeys(name for variants in results.values()
                              for name in variants))


def figures_of(results: Results, variant: str, name: str) -> list[Any]:
    """The figure NAME of VARIANT, for each program that has the variant."""
    return [variants[variant][name] for variants in results.values()
            if variant in variants]


def markdown(heading: Sequence[str], rows: Iterable[Sequence[str]],
             text_columns: int = 1) -> str:
    """A table whose columns after the first TEXT_COLUMNS hold numbers."""
    cells = [[cell.replace("|", "\\|") for cell in row]
             for row in (heading, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width if i < text_columns else ":".rjust(width, "-")
                     for i, width in enumerate(widths)])
    return "".join(
        "| " + " | ".join(
            cell.ljust(width) if i < text_columns else cell.rjust(width)
            for i, (cell, width) in enumerate(zip(row, widths))) + " |\n"
        for row in cells)
