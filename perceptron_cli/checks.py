"""Check the values of options, which come from the command line or from Python."""

import math
import re
from numbers import Integral, Real

from perceptron_cli import limits
from perceptron_cli.errors import InputError


def picture_shape(size: str | tuple[int, int] | None) -> tuple[int, int] | None:
    """Return (height, width) for --size, which is "WxH" or (W, H)."""
    if size is None:
        return None
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
    match = re.fullmatch(r"([1-9][0-9]{0,17})[xX]([1-9][0-9]{0,17})", text)
    if not match:
        raise InputError(f"--size {size} is not a width and a height, like 64x48.")
    limits.check(int(match[1]) * int(match[2]), limits.WORKING_PIXELS, "pixels in --size")
    return int(match[2]), int(match[1])


def number(
    option: str, value: float | None, low: float = -math.inf, high: float = math.inf
) -> float | None:
    """Refuse NaN, infinity and values out of range."""
    if value is not None and not (
        isinstance(value, Real) and low <= value <= high and math.isfinite(value)
    ):
        bounds = f" from {low:g} to {high:g}" if high < math.inf else f" of at least {low:g}"
        raise InputError(f"{option} {value} must be a finite number{bounds * (low > -math.inf)}.")
    return None if value is None else float(value)


def whole(option: str, value: object, low: int) -> int | None:
    if value is not None and not (isinstance(value, Integral) and int(value) >= low):
        raise InputError(f"{option} {value} must be a whole number of at least {low}.")
    return None if value is None else int(value)


def choice(option: str, value: str, *allowed: str) -> str:
    if value not in allowed:
        raise InputError(f"{option} {value} is not one of {', '.join(allowed)}.")
    return value


def one_of(**given: object) -> None:
    """Refuse options that rule each other out."""
    names = [
        f"--{name}" for name, value in given.items() if value is not None and value is not False
    ]
    if len(names) > 1:
        raise InputError(f"{' and '.join(names)} cannot be used together.")


def colour(wanted: bool | None, grey: bool, binarize: bool) -> bool | None:
    """Return whether to use colour, or None to leave that to the pictures."""
    one_of(colour=wanted, grey=grey)
    one_of(colour=wanted, binarize=binarize)
    return False if grey else None if wanted is None else bool(wanted)
