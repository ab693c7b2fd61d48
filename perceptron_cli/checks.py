"""Check the values of options, which come from the command line or from Python."""

import math
import re
from numbers import Integral, Real

from perceptron_cli import limits
from perceptron_cli.errors import InputError

# A side has at most 18 digits, far more than the pixel limit allows. Python would refuse to turn
# thousands of digits into an integer.
SIZE_PATTERN = re.compile(r"(?P<width>[1-9][0-9]{0,17})[xX](?P<height>[1-9][0-9]{0,17})")


def picture_shape(size: str | tuple[int, int] | None) -> tuple[int, int] | None:
    """Return (height, width) for --size, which is "WxH" or (W, H)."""
    if size is None:
        return None
    text = "x".join(str(side) for side in size) if isinstance(size, tuple | list) else str(size)
    match = SIZE_PATTERN.fullmatch(text)
    if not match:
        raise InputError(f"--size {size} is not a width and a height, like 64x48.")
    width = int(match["width"])
    height = int(match["height"])
    limits.check(width * height, limits.WORKING_PIXELS, "pixels in --size")
    return height, width


def number(
    option: str, value: float | None, low: float = -math.inf, high: float = math.inf
) -> float | None:
    """Return a finite number from `low` to `high` as a float, or None if none was given."""
    if value is None:
        return None
    is_valid = isinstance(value, Real) and low <= value <= high and math.isfinite(value)
    if not is_valid:
        raise InputError(f"{option} {value} must be {_describe_range(low, high)}.")
    return float(value)


def _describe_range(low: float, high: float) -> str:
    if low == -math.inf:
        return "a finite number"
    if high == math.inf:
        return f"a finite number of at least {low:g}"
    return f"a finite number from {low:g} to {high:g}"


def whole(option: str, value: object, low: int) -> int | None:
    """Return a whole number of at least `low` as an int, or None if none was given."""
    if value is None:
        return None
    if not isinstance(value, Integral) or int(value) < low:
        raise InputError(f"{option} {value} must be a whole number of at least {low}.")
    return int(value)


def choice(option: str, value: str, *allowed: str) -> str:
    """Return the value if it is one of those allowed."""
    if value not in allowed:
        raise InputError(f"{option} {value} is not one of {', '.join(allowed)}.")
    return value


def one_of(**given: object) -> None:
    """Refuse more than one of these options, which rule each other out."""
    # The test is for identity, because 0 equals False and yet is a value that the user gave.
    used = [
        f"--{name}" for name, value in given.items() if value is not None and value is not False
    ]
    if len(used) > 1:
        raise InputError(f"{' and '.join(used)} cannot be used together.")


def colour(wanted: bool | None, grey: bool, binarize: bool) -> bool | None:
    """Return whether to use colour, or None to leave that to the pictures."""
    one_of(colour=wanted, grey=grey)
    one_of(colour=wanted, binarize=binarize)
    if grey:
        return False
    if wanted is None:
        return None
    return bool(wanted)
