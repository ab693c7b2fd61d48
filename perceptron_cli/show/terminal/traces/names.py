"""What the units and the numbers of a trace are called."""

from collections.abc import Sequence
from decimal import Decimal

from perceptron_cli.teach.lesson import Lesson

ALL_DIGITS = 10
LARGE = 10**7  # From here on, a number is written with an exponent.


def figure(value: Decimal | float, digits: int = ALL_DIGITS) -> str:
    return f"{float(value) + 0:.{digits}g}"  # Adding 0 turns -0.0 into 0.0.


def rounded(value: Decimal, decimals: int) -> str:
    """Write at most so many decimals, as one would on paper."""
    if abs(value) >= LARGE:
        return figure(value, 5)
    text = f"{value:z.{decimals}f}".rstrip("0").rstrip(".")
    is_lost = value != 0 and text == "0"
    return figure(value, 2) if is_lost else text


def numbered(letter: str, count: int) -> list[str]:
    return [f"{letter}{number}" for number in range(1, count + 1)]


def unit_names(lesson: Lesson) -> list[list[str]]:
    """Return the names in each layer: h1, h2 and so on for hidden units, and y for outputs."""
    *hidden, outputs = lesson.run.start
    output_names = numbered("y", len(outputs)) if len(outputs) > 1 else ["y"]
    return [*(numbered("h", len(layer)) for layer in hidden), output_names]


def source_names(lesson: Lesson) -> list[Sequence[str]]:
    """Return the names of each layer's inputs."""
    return [lesson.exercise.input_names, *unit_names(lesson)[:-1]]
