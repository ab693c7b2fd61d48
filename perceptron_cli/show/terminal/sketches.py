"""Pictures and charts drawn in the terminal."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from rich.color import Color
from rich.style import Style
from rich.table import Table
from rich.text import Text

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import coloured, grey, resized
from perceptron_cli.show.terminal.output import console, escaped, say

COLOURS = ("blue", "red", "green", "magenta")
CHART_ROWS = 12


def pictures(panels: Sequence[tuple[str, Array]]) -> None:
    """Draw captioned pictures side by side, each at the same height if the width allows."""
    panels = [(caption, _trimmed(picture)) for caption, picture in panels]
    aspects = [picture.shape[1] / picture.shape[0] for _, picture in panels]
    room = console().width - 2 * len(panels)
    # A wide picture is a card, whose text needs width more than height.
    shares = [min(aspect, 1.7) for aspect in aspects]
    widths = [
        min(room * share / sum(shares), 32 * aspect, 64)
        for share, aspect in zip(shares, aspects, strict=True)
    ]
    grid = Table.grid(padding=(0, 2))
    for _ in panels:
        grid.add_column(vertical="middle", no_wrap=True)
    grid.add_row(*(Text(caption, "dim") for caption, _ in panels))
    grid.add_row(
        *(_blocks(picture, max(1, int(w))) for (_, picture), w in zip(panels, widths, strict=True))
    )
    console().print(grid)


def _trimmed(picture: Array) -> Array:
    """Cut the blank ends off a card, which leaves more characters for its text."""
    inked = np.flatnonzero(np.ptp(grey(picture[None])[0], axis=0) > 32)
    if picture.shape[1] < 2 * len(picture) or not len(inked):
        return picture
    return picture[:, max(0, inked[0] - 4) : inked[-1] + 5]


def _blocks(picture: Array, width: int) -> Text:
    """Two pixels to a character: in colour where the terminal has it, and else as ink or none."""
    rows = min(16, max(1, round(width * picture.shape[0] / picture.shape[1] / 2)))
    small, unicode = resized(picture[None], (2 * rows, width)), console().encoding.startswith("utf")
    if unicode and console().color_system in ("256", "truecolor") and not console().no_color:
        colours = [[Color.from_rgb(*pixel) for pixel in row] for row in coloured(small)[0].tolist()]
        lines = [
            Text.assemble(
                *(("▀", Style.from_color(*cell)) for cell in zip(upper, lower, strict=True))
            )
            for upper, lower in zip(colours[::2], colours[1::2], strict=True)
        ]
        return Text("\n").join(lines)
    levels, marks = grey(small)[0], " ▄▀█" if unicode else " .'#"
    ink = levels < (int(levels.min()) + int(levels.max())) / 2
    return Text("\n".join("".join(marks[cell] for cell in row) for row in 2 * ink[::2] + ink[1::2]))


def points_and_line(
    points: Sequence[tuple[float, float, bool]],
    unit: Sequence[float],
    inputs: Sequence[str],
    labels: Sequence[str],
) -> None:
    """Draw points of two kinds, and the line on which a unit's sum is 0. Its own side is dotted."""
    places = np.array([point[:2] for point in points])
    width = min(console().width - 12, 45)
    height = 15
    low, high = places.min(axis=0), places.max(axis=0)
    room = np.where(high > low, high - low, 1) * (0.2 if len(points) < 10 else 0.05)
    corner, cell = low - room, (high - low + 2 * room) / (width - 1, height - 1)
    across, up = corner[0] + cell[0] * np.arange(width), corner[1] + cell[1] * np.arange(height)
    sums = unit[0] * across + unit[1] * up[:, None] + unit[2]
    reach = max(abs(unit[0]) * cell[0], abs(unit[1]) * cell[1]) / 2
    cells = np.where((-reach < sums) & (sums <= reach), "#", np.where(sums > 0, ".", " "))
    for *place, positive in points:
        column, row = np.rint((place - corner) / cell).astype(int)
        cells[row, column] = "*" if cells[row, column] in ("ox"[positive], "*") else "xo"[positive]
    ticks = {round((value - corner[1]) / cell[1]): f"{value:.4g}" for value in (low[1], high[1])}
    say(f"{inputs[1]:>9}")
    for row in reversed(range(height)):
        text = Text(f"{ticks.get(row, ''):>9} |{''.join(cells[row])}")
        for mark, style in (
            ("o", "bold bright_blue"),
            ("x", "bold red"),
            (r"\.(?!\d)", "dim blue"),
        ):
            text.highlight_regex(mark, style)
        console().print(text)
    left, right = (round((value - corner[0]) / cell[0]) for value in (low[0], high[0]))
    say(f"{'':10}+{'-' * width} {inputs[0]}")
    say(f"{'':11}{'':{left}}{low[0]:<{max(1, right - left)}.4g}{f'{high[0]:.4g}' * (right > left)}")
    say(f"x {labels[0]}   o {labels[1]}   # the line   . where the sum is above 0")
    console().print()


def chart(
    title: str,
    curves: Mapping[str, tuple[Sequence[float], Sequence[float]]],
    y_range: tuple[float, float],
    x_label: str,
) -> None:
    """Draw curves in Braille dots. Without colour to tell them apart, each gets its own chart."""
    if len(curves) > 1 and (console().no_color or not console().color_system):
        for name, curve in curves.items():
            chart(f"{title}: {name}", {name: curve}, y_range, x_label)
        return
    from plotille import Canvas

    width, (bottom, top) = min(console().width - 10, 70), y_range
    left, right = (f(x for xs, _ in curves.values() for x in xs) for f in (min, max))
    canvas, legend = Canvas(width, CHART_ROWS), Text(" " * 8)
    for colour, (name, (xs, ys)) in zip(COLOURS, curves.items(), strict=False):
        across = (np.array(xs) - left) / (right - left or 1) * (1 - 0.5 / width)
        up = (np.array(ys) - bottom) / (top - bottom or 1) * (1 - 0.25 / CHART_ROWS)
        for start, end in pairwise(zip(across.tolist(), up.tolist(), strict=True)):
            canvas.line(*start, *end, color=colour)
        legend.append(f"━━ {escaped(name)}   ", colour)
    say(title, "bold cyan")
    ticks = {0: top, CHART_ROWS // 2: (top + bottom) / 2, CHART_ROWS - 1: bottom}
    for row, dots in enumerate(canvas.plot().splitlines()):
        axis = f"{ticks[row]:6.5g} ┤" if row in ticks else f"{'':6} │"
        console().print(Text(axis, "dim"), Text.from_ansi(dots), sep="")
    console().print(
        f"{'':7}└{'─' * width}\n{'':8}{left:<8g}{x_label:^{width - 16}}{right:>8g}", style="dim"
    )
    console().print(legend if len(curves) > 1 else "", end="\n\n" if len(curves) > 1 else "\n")
