"""Results go to stdout: rich on a terminal, and plain in a pipe. All else goes to stderr.

A command writes its files before it prints results here, since a closed pipe then ends it.
"""

import sys
import time
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING

from perceptron_cli.errors import escaped
from perceptron_cli.listener import Listener
from perceptron_cli.show.terminal.pipes import exit_if_stdout_closed

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, TaskID

Facts = list[tuple[str, str]]  # each with its label


def on_terminal() -> bool:
    return sys.stdout.isatty()


@cache
def console(stderr: bool = False) -> "Console":
    """Return a console that never reads markup or emoji codes into users' text."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def number(value: float) -> str:
    """Write a number briefly, without the dust that floats gather."""
    return f"{round(value, 9) + 0:.10g}"


def formula(weights: Sequence[float], inputs: Sequence[str], bias: float) -> str:
    """Write w . x + b as a person would."""
    terms = [f"{number(w)} {name}" for w, name in zip(weights, inputs, strict=True) if w]
    terms += [number(bias)] if bias or not terms else []
    return " + ".join(terms).replace("+ -", "- ")


def wrapped(text: str, width: int, indent: str = "") -> str:
    """Break text between words. The terminal itself would break it within them."""
    if len(indent + text) <= width:
        return indent + text
    import textwrap

    return textwrap.fill(
        text,
        width,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def indented(text: str) -> str:
    """Return details as lines to go under an answer on a terminal."""
    return wrapped(text, console().width, " " * 6)


def line(*fields: object) -> None:
    """Print one tab-separated line."""
    print("\t".join(escaped(str(field)) for field in fields))
    exit_if_stdout_closed()


def record(**fields: object) -> None:
    """Print one JSON object."""
    import json

    print(json.dumps(fields))
    exit_if_stdout_closed()


def say(text: str, style: str = "") -> None:
    """Print a sentence that explains the results. In a pipe, it stays out of their way."""
    if on_terminal():
        console().print(escaped(text), style=style)
    else:
        print(escaped(text), file=sys.stderr)


def table(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[object]], left: int = 0
) -> None:
    """Print a table whose first `left` columns are text, or in a pipe its header and rows."""
    if not on_terminal():
        for row in (columns, *rows):
            line(*row)
        return
    from rich import box
    from rich.table import Table

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=len(columns) > 8)
    for place, column in enumerate(columns):
        grid.add_column(
            escaped(column), justify="left" if place < left else "right", overflow="fold"
        )
    for row in rows:
        grid.add_row(*(escaped(str(cell)) for cell in row))
    if title:
        say(title, "bold cyan")
    console().print(grid)
    console().print()


def fits(rows: Sequence[Sequence[str]]) -> bool:
    """Say whether `compact_table` could show these rows in the terminal's width."""
    widths = _column_widths(rows)
    return sum(widths) + len(widths) - 1 <= console().width


def compact_table(titles: Sequence[Sequence[str]], rows: Sequence[Sequence[str]]) -> None:
    """Print lines of titles and rows on a terminal, with no rules or blank lines between them."""
    from rich.cells import cell_len

    widths = _column_widths([*titles, *rows])
    has_room = sum(widths) + 2 * (len(widths) - 1) <= console().width
    for number, row in enumerate([*titles, *rows]):
        cells = zip(map(escaped, row), widths, strict=False)
        padded = [" " * (width - cell_len(cell)) + cell for cell, width in cells]
        text = ("  " if has_room else " ").join(padded).rstrip()
        console().print(text, style="bold" if number < len(titles) else "", soft_wrap=True)


def _column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    from rich.cells import cell_len

    columns = zip_longest(*rows, fillvalue="")
    return [max(cell_len(escaped(cell)) for cell in column) for column in columns]


def facts(rows: Sequence[tuple[str, str]]) -> None:
    """Print labelled facts, a line for each."""
    if not on_terminal():
        for row in rows:
            line(*row)
        return
    from rich.table import Table

    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold cyan")
    grid.add_column(overflow="fold")
    for label, fact in rows:
        grid.add_row(label, escaped(fact))
    console().print(grid)


def print_message(kind: str, message: str) -> None:
    """Print a note, a warning or an error."""
    text = f"{kind}: {escaped(message)}"
    if sys.stderr.isatty():
        import shutil

        text = wrapped(text, shutil.get_terminal_size().columns)
    print(text, file=sys.stderr)


class Reporter(Listener):
    """Prints notes and errors, and on a terminal a progress bar once work has taken a while."""

    def __init__(self) -> None:
        self.due = time.monotonic() + 0.4 if sys.stderr.isatty() else float("inf")
        self.bar: tuple[Progress, TaskID] | None = None

    def note(self, message: str, kind: str = "note") -> None:
        self.clear()
        sys.stdout.flush()
        print_message(kind, message)

    def error(self, message: str) -> None:
        self.note(message, "error")

    def progress(self, task: str, done: int, total: int) -> None:
        if time.monotonic() < self.due:
            return
        self.due = time.monotonic() + 0.1
        if self.bar is None:
            from rich.progress import Progress

            bar = Progress(
                *Progress.get_default_columns()[:3],
                console=console(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self.bar = bar, bar.add_task(task, completed=done, total=total)
            bar.start()
        self.bar[0].update(self.bar[1], description=task, completed=done, total=total, refresh=True)

    def clear(self) -> None:
        """Take the progress bar away, so that something else can be printed."""
        if self.bar:
            self.bar[0].stop()
            self.bar = None

    def __enter__(self) -> "Reporter":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()
