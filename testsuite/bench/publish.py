"""Fill the manual's tables and its chart from saved results.
SPDX-License-Identifier: GPL-3.0-or-later"""

import re
from pathlib import Path

import chart
from process import BenchError
from results import Results
from tables import TABLES, load_table

# A table stands between <!-- table NAME --> and <!-- end -->.
_PLACE = re.compile(r"(<!-- table (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def publish(saved: Path, manual: Path) -> None:
    """Tables that have no results in SAVED keep what MANUAL says now."""
    def fill(place: re.Match[str]) -> str:
        if place[2] not in TABLES:
            raise BenchError(f"{manual}: unknown table '{place[2]}'; choose "
                             f"among {', '.join(TABLES)}")
        text = "".join(f"\n**{title}**\n\n{TABLES[place[2]].render(figures)}"
                       for title, figures in _load(saved, place[2]).items())
        return f"{place[1]}{text}\n{place[3]}" if text else place[0]

    if not any(saved.glob("*/*.json")):
        raise BenchError(f"{saved} holds no results; run the benchmark first")
    manual.write_text(_PLACE.sub(fill, manual.read_text()))
    if panels := _load(saved, "payoff"):
        manual.with_name("payoff.svg").write_text(chart.draw(panels))


def _load(saved: Path, table: str) -> dict[str, Results]:
    """The results of TABLE for each compiler and level, under a title."""
    def title(directory: Path) -> str:
        return directory.name.replace("gcc", "GCC ", 1).replace("-", " -")

    return {title(directory): figures
            for directory in sorted(saved.glob("*/"))
            if (figures := load_table(table, directory))}
