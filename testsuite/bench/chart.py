"""A bar chart of the payoff table, in SVG.
SPDX-License-Identifier: GPL-3.0-or-later"""

import math
from collections.abc import Iterator, Mapping
from html import escape

from estimates import Interval, gain
from payoff import ratios_of, split_by_size
from results import Results

SERIES = {"plugin-lookahead": ("Plugin", "#0072b2"),
          "profile-use": ("GCC's PGO", "#e69f00"),
          "profile-use-bolt": ("GCC's PGO, BOLT", "#d55e00"),
          "clang-pgo": ("Clang's PGO", "#8fd3bd"),
          "clang-pgo-bolt": ("Clang's PGO, BOLT", "#009e73")}

WIDTH, LEFT, RIGHT = 800, 56, 784
LEGEND_HEIGHT, PANEL_HEIGHT = 36, 270
PLOT_TOP, PLOT_BOTTOM = 36, 236
GRID_STEP = 0.05


def draw(panels: Mapping[str, Results]) -> str:
    """Draw one panel for each title in PANELS."""
    height = LEGEND_HEIGHT + PANEL_HEIGHT * len(panels)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
             f'height="{height}" viewBox="0 0 {WIDTH} {height}" '
             'font-family="sans-serif" font-size="13">',
             "<title>Speed-up of each program with a profile</title>",
             _rectangle(0, 0, WIDTH, height, "white"), *_legend()]
    for number, (title, results) in enumerate(panels.items()):
        top = LEGEND_HEIGHT + PANEL_HEIGHT * number
        parts += [f'<g transform="translate(0 {top})">',
                  _text(LEFT, 20, f"Speed-up, {title}", "start"),
                  *_panel(results), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _legend() -> Iterator[str]:
    for number, (label, colour) in enumerate(SERIES.values()):
        x = LEFT + number * (RIGHT - LEFT) / len(SERIES)
        yield _rectangle(x, 12, 12, 12, colour)
        yield _text(x + 18, 23, label, "start")


def _groups(results: Results) -> dict[str, dict[str, Interval]]:
    def singly(programs: Results) -> dict[str, Results]:
        return {name: {name: variants} for name, variants in programs.items()}

    averaged, apart = split_by_size(results)
    parts = {**singly(averaged), "mean": averaged, **singly(apart)}
    return {label: {variant: gain(ratios) for variant in SERIES
                    if (ratios := ratios_of(part, variant))}
            for label, part in parts.items()}


def _panel(results: Results) -> Iterator[str]:
    groups = _groups(results)
    ends = [0.0, GRID_STEP, *(end for bars in groups.values()
                              for bar in bars.values()
                              for end in (bar.low, bar.high))]
    lowest = math.floor(min(ends) / GRID_STEP)
    highest = math.ceil(max(ends) / GRID_STEP)

    def y(value: float) -> float:
        part = (value / GRID_STEP - lowest) / (highest - lowest)
        return PLOT_BOTTOM - part * (PLOT_BOTTOM - PLOT_TOP)

    for step in range(lowest, highest + 1):
        level = y(step * GRID_STEP)
        yield _line(LEFT, level, RIGHT, level, "#ddd" if step else "#333")
        yield _text(LEFT - 6, level + 4, f"{step * GRID_STEP:+.0%}", "end")

    group_width = (RIGHT - LEFT) / len(groups)
    shown = [variant for variant in SERIES if ratios_of(results, variant)]
    bar_width = group_width / (len(shown) + 1)
    for number, (label, bars) in enumerate(groups.items()):
        left = LEFT + number * group_width
        yield _text(left + group_width / 2, PLOT_BOTTOM + 18, label, "middle")
        for variant, bar in bars.items():
            x = left + (shown.index(variant) + 1) * bar_width
            top, bottom = sorted((y(0), y(bar.value)))
            yield _rectangle(x - bar_width / 2, top, bar_width - 1,
                             bottom - top, SERIES[variant][1])
            yield _line(x, y(bar.low), x, y(bar.high), "#333")


def _rectangle(x: float, y: float, width: float, height: float,
               colour: str) -> str:
    return (f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" '
            f'height="{height:.1f}" fill="{colour}"/>')


def _line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return (f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" '
            f'stroke="{colour}"/>')


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">'
            f"{escape(text)}</text>")
