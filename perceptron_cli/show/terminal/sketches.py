"""Pictures and charts drawn in the terminal."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from rich.color import Color
from rich.style import Style
from rich.table import Table
from rich.text import Text

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import coloured, grey, resized
from perceptron_cli.errors import escaped
from perceptron_cli.show.terminal.output import console, say

if TYPE_CHECKING:
    from perceptron_cli.show.panels import Panel

# Sizes are in characters unless they say otherwise. A character is about twice as tall as it is
# wide, so it shows two square pixels, one above the other.
PICTURE_ROWS = 16
PICTURE_COLUMNS = 64
PICTURE_GAP = 2
# When the width is shared out, a name card counts as no wider than this many times its height,
# so that it leaves room for the pictures beside it.
WIDEST_SHARE = 1.7
# A picture at least this many times as wide as it is tall is taken to be a name card.
CARD_ASPECT = 2
# A column of a card has ink if its grey levels differ by more than this, which noise does not.
INK_CONTRAST = 32
CARD_MARGIN = 4  # pixels
# The characters for no ink, ink below, ink above and ink in both halves.
UNICODE_HALVES = " ▄▀█"
ASCII_HALVES = " .'#"

SCATTER_ROWS = 15
SCATTER_COLUMNS = 45
# The margin around the points, as a share of their range. A few points, such as a gate's corners,
# get a wide one, so that a line which passes outside them is still seen.
FEW_POINTS = 10
WIDE_MARGIN = 0.2
NARROW_MARGIN = 0.05
# Regular expressions and their styles. A dot before a digit belongs to a tick label.
SCATTER_STYLES = {"o": "bold bright_blue", "x": "bold red", r"\.(?!\d)": "dim blue"}

CHART_ROWS = 12
CHART_COLUMNS = 70
CURVE_COLOURS = ("blue", "red", "green", "magenta")
# A Braille character has 2 by 4 dots.
DOTS_ACROSS = 2
DOTS_DOWN = 4

Curves = Mapping[str, tuple[Sequence[float], Sequence[float]]]  # each curve's x and y values


def pictures(panels: Sequence["Panel"]) -> None:
    """Draw captioned pictures side by side, each at the same height if the width allows."""
    captions = [Text(panel.caption, "dim") for panel in panels]
    trimmed = [_without_blank_ends(panel.values) for panel in panels]
    widths = _picture_widths(trimmed)

    grid = Table.grid(padding=(0, PICTURE_GAP))
    for _ in panels:
        grid.add_column(vertical="middle", no_wrap=True)
    grid.add_row(*captions)
    grid.add_row(*map(_picture_as_text, trimmed, widths))
    console().print(grid)


def _without_blank_ends(picture: Array) -> Array:
    """Cut the blank ends off a name card, which leaves more characters for its text."""
    height, width = picture.shape[:2]
    if width < CARD_ASPECT * height:
        return picture
    contrast_by_column = np.ptp(grey(picture[None])[0], axis=0)
    inked = np.flatnonzero(contrast_by_column > INK_CONTRAST)
    if len(inked) == 0:
        return picture
    left = max(0, inked[0] - CARD_MARGIN)
    right = inked[-1] + 1 + CARD_MARGIN
    return picture[:, left:right]


def _picture_widths(row_of_pictures: Sequence[Array]) -> list[int]:
    """Share out the terminal's width in proportion to the pictures' aspect ratios."""
    room = console().width - PICTURE_GAP * len(row_of_pictures)
    aspects = [picture.shape[1] / picture.shape[0] for picture in row_of_pictures]
    shares = [min(aspect, WIDEST_SHARE) for aspect in aspects]
    widths = []
    for aspect, share in zip(aspects, shares, strict=True):
        fair_width = room * share / sum(shares)
        width_at_full_height = 2 * PICTURE_ROWS * aspect
        widths.append(max(1, int(min(fair_width, width_at_full_height, PICTURE_COLUMNS))))
    return widths


def _picture_as_text(picture: Array, width: int) -> Text:
    """Draw in colour where the terminal has enough colours, and otherwise as ink or no ink."""
    rows = round(width * picture.shape[0] / picture.shape[1] / 2)
    rows = min(PICTURE_ROWS, max(1, rows))
    small = resized(picture[None], (2 * rows, width))

    has_unicode = console().encoding.startswith("utf")
    has_colour = console().color_system in ("256", "truecolor") and not console().no_color
    if has_unicode and has_colour:
        return _coloured_text(coloured(small)[0])
    return _ink_text(grey(small)[0], UNICODE_HALVES if has_unicode else ASCII_HALVES)


def _coloured_text(picture: Array) -> Text:
    """Draw upper half blocks in one pixel's colour, on a background of the pixel below it."""
    lines = []
    for upper_row, lower_row in zip(picture[::2].tolist(), picture[1::2].tolist(), strict=True):
        text = Text()
        for upper, lower in zip(upper_row, lower_row, strict=True):
            text.append("▀", Style.from_color(Color.from_rgb(*upper), Color.from_rgb(*lower)))
        lines.append(text)
    return Text("\n").join(lines)


def _ink_text(levels: Array, halves: str) -> Text:
    """Draw the pixels that are nearer to the darkest level than to the lightest."""
    ink = levels < (int(levels.min()) + int(levels.max())) / 2
    indices = 2 * ink[::2] + ink[1::2]
    lines = ["".join(halves[index] for index in row) for row in indices]
    return Text("\n".join(lines))


def points_and_line(
    points: Sequence[tuple[float, float, bool]],
    unit: Sequence[float],
    inputs: Sequence[str],
    labels: Sequence[str],
) -> None:
    """Draw points of two classes and a unit's decision line, with dots on its positive side.

    points: (x, y, is positive). unit: two weights and the bias. inputs: the names of x and y.
    labels: the names of the negative and the positive class.
    """
    width = min(console().width - 12, SCATTER_COLUMNS)  # The y axis and its labels take the rest.
    # Each array from here to `cell_size` is a pair (x, y), in the units of the data.
    coordinates = np.array([(x, y) for x, y, _ in points])
    low = coordinates.min(axis=0)
    high = coordinates.max(axis=0)
    margin_share = WIDE_MARGIN if len(points) < FEW_POINTS else NARROW_MARGIN
    margin = np.where(high > low, high - low, 1) * margin_share
    origin = low - margin
    cell_size = (high - low + 2 * margin) / (width - 1, SCATTER_ROWS - 1)

    def cell_of(point: Array) -> tuple[int, int]:
        column, row = np.rint((point - origin) / cell_size).astype(int).tolist()
        return column, row

    cells = _decision_regions(unit, origin, cell_size, width)
    for point, (_, _, is_positive) in zip(coordinates, points, strict=True):
        column, row = cell_of(point)
        own_mark, other_mark = ("o", "x") if is_positive else ("x", "o")
        has_both_classes = cells[row, column] in (other_mark, "*")
        cells[row, column] = "*" if has_both_classes else own_mark

    left, bottom = cell_of(low)
    right, top = cell_of(high)
    y_ticks = {bottom: f"{low[1]:.4g}", top: f"{high[1]:.4g}"}
    say(f"{inputs[1]:>9}")
    for row in reversed(range(SCATTER_ROWS)):
        text = Text(f"{y_ticks.get(row, ''):>9} |{''.join(cells[row])}")
        for mark, style in SCATTER_STYLES.items():
            text.highlight_regex(mark, style)
        console().print(text)

    x_ticks = f"{low[0]:.4g}"
    if right > left:
        x_ticks = x_ticks.ljust(right - left) + f"{high[0]:.4g}"
    say(f"{'':10}+{'-' * width} {inputs[0]}")
    say(f"{'':11}{' ' * left}{x_ticks}")
    say(f"x {labels[0]}   o {labels[1]}   # the line   . the side that gives o")
    console().print()


def _decision_regions(unit: Sequence[float], origin: Array, cell_size: Array, width: int) -> Array:
    """Return characters (rows, columns), bottom row first: "#" on the line, and "." above 0."""
    x_weight, y_weight, bias = unit
    xs = origin[0] + cell_size[0] * np.arange(width)
    ys = origin[1] + cell_size[1] * np.arange(SCATTER_ROWS)
    sums = x_weight * xs + y_weight * ys[:, None] + bias
    # Within half of the sum's largest step from cell to cell, the line is just one cell thick.
    half_step = max(abs(x_weight) * cell_size[0], abs(y_weight) * cell_size[1]) / 2
    on_line = (-half_step < sums) & (sums <= half_step)
    return np.where(on_line, "#", np.where(sums > 0, ".", " "))


def chart(title: str, curves: Curves, y_range: tuple[float, float], x_label: str) -> None:
    """Draw curves in Braille dots. Without colour to tell them apart, each gets its own chart."""
    if len(curves) > 1 and (console().no_color or not console().color_system):
        for name, curve in curves.items():
            chart(f"{title}: {name}", {name: curve}, y_range, x_label)
        return

    width = min(console().width - 10, CHART_COLUMNS)  # The y axis and its labels take the rest.
    all_xs = [x for xs, _ in curves.values() for x in xs]
    left = min(all_xs)
    right = max(all_xs)
    bottom, top = y_range
    lines = _braille_lines(curves, (left, right), y_range, width)

    say(title, "bold cyan")
    y_ticks = {0: top, CHART_ROWS // 2: (top + bottom) / 2, CHART_ROWS - 1: bottom}
    for row, dots in enumerate(lines):
        y_axis = f"{y_ticks[row]:6.5g} ┤" if row in y_ticks else f"{'':6} │"
        console().print(Text(y_axis, "dim"), Text.from_ansi(dots), sep="")
    x_axis = f"{'':7}└{'─' * width}"
    x_ticks = f"{'':8}{left:<8g}{x_label:^{width - 16}}{right:>8g}"
    console().print(f"{x_axis}\n{x_ticks}", style="dim")

    if len(curves) > 1:
        legend = Text(" " * 8)
        for colour, name in zip(CURVE_COLOURS, curves, strict=False):
            legend.append(f"━━ {escaped(name)}   ", colour)
        console().print(legend)
    console().print()


def _braille_lines(
    curves: Curves, x_range: tuple[float, float], y_range: tuple[float, float], width: int
) -> list[str]:
    """Return the chart's lines of dots, from the top down, with ANSI colours."""
    from plotille import Canvas

    left, right = x_range
    bottom, top = y_range
    # The canvas runs from 0 to 1, but 1 itself is outside it, so curves end one dot short of that.
    last_x = 1 - 1 / (DOTS_ACROSS * width)
    last_y = 1 - 1 / (DOTS_DOWN * CHART_ROWS)
    canvas = Canvas(width, CHART_ROWS)
    for colour, (xs, ys) in zip(CURVE_COLOURS, curves.values(), strict=False):
        canvas_xs = (np.array(xs) - left) / (right - left or 1) * last_x
        canvas_ys = (np.array(ys) - bottom) / (top - bottom or 1) * last_y
        for start, end in pairwise(zip(canvas_xs.tolist(), canvas_ys.tolist(), strict=True)):
            canvas.line(*start, *end, color=colour)
    return str(canvas.plot()).splitlines()
