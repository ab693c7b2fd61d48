"""Pictures and charts drawn in the terminal."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from rich.color import Color
from rich.style import Style
from rich.table import Table
from rich.text import Text

from perceptron_cli.core.patterns import Array
from perceptron_cli.show.output import console, escaped, say

COLOURS = ("blue", "red", "green", "magenta")
CHART_ROWS = 12


def pictures(panels: Sequence[tuple[str, Array]]) -> None:
    """Draw captioned pictures side by side, each at the same height if the width allows."""
    panels = [(caption, _trimmed(grey)) for caption, grey in panels]
    aspects = [grey.shape[1] / grey.shape[0] for _, grey in panels]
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
        *(_blocks(grey, max(1, int(w))) for (_, grey), w in zip(panels, widths, strict=True))
    )
    console().print(grid)


def _trimmed(grey: Array) -> Array:
    """Cut the blank ends off a card, which leaves more characters for its text."""
    inked = np.flatnonzero(np.ptp(grey, axis=0) > 32)
    if grey.shape[1] < 2 * len(grey) or not len(inked):
        return grey
    return grey[:, max(0, inked[0] - 4) : inked[-1] + 5]


def _blocks(grey: Array, width: int) -> Text:
    """Two pixels to a character: in greys where the terminal has them, and else as ink or none."""
    from perceptron_cli.data.pictures.reading import fitted

    rows = min(16, max(1, round(width * grey.shape[0] / grey.shape[1] / 2)))
    small = fitted(grey[None], (2 * rows, width))[0]
    greys = console().color_system in ("256", "truecolor") and not console().no_color
    split, lines = (int(small.min()) + int(small.max())) / 2, []
    for upper, lower in zip(small[::2].tolist(), small[1::2].tolist(), strict=True):
        cells = zip(upper, lower, strict=True)
        if greys and console().encoding.startswith("utf"):
            lines.append(Text.assemble(*(("▀", _style(a // 8, b // 8)) for a, b in cells)))
        else:
            marks = " ▄▀█" if console().encoding.startswith("utf") else " .'#"
            lines.append(Text("".join(marks[2 * (a < split) + (b < split)] for a, b in cells)))
    return Text("\n").join(lines)


@cache
def _style(upper: int, lower: int) -> Style:
    return Style.from_color(*(Color.from_rgb(*[level * 255 / 31] * 3) for level in (upper, lower)))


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
