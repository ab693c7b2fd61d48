"""Fonts for users' text, and name cards for models that have none of their own."""

from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from perceptron_cli.core.patterns import Array
from perceptron_cli.show.terminal.output import escaped

CARD_HEIGHT, CARD_WIDTH, MARGIN, BASELINE = 32, 128, 8, 24


@cache
def own_font() -> str:
    """Return the font that comes with matplotlib. Unlike Pillow's own, it has accented letters."""
    package = find_spec("matplotlib")
    assert package is not None
    return str(Path(str(package.origin)).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf")


@cache
def _fonts() -> list[str]:
    from matplotlib.font_manager import findSystemFonts

    return [own_font(), *sorted(findSystemFonts())]


@cache
def _font_for(letter: str) -> str | None:
    if letter < "\u0250":
        return own_font()
    from matplotlib.ft2font import FT2Font

    for path in _fonts():
        with suppress(OSError, RuntimeError):
            if (font := FT2Font(path)).scalable and font.get_char_index(ord(letter)):
                return path
    return None


def runs(text: str) -> list[tuple[str, str]]:
    """Split text into pieces, each with a font that has it. What no font has is spelled out."""
    pieces = [("".join(letters), path) for path, letters in groupby(escaped(text), _font_for)]
    return [(piece, path) if path else (ascii(piece)[1:-1], own_font()) for piece, path in pieces]


@cache
def draw_card(name: str) -> Array:
    """Return the name in black on white, on a card that is wide enough for it."""
    pieces = [(piece, ImageFont.truetype(path, 22)) for piece, path in runs(name[:200])]
    length = sum(font.getlength(piece) for piece, font in pieces)
    card = Image.new("L", (max(CARD_WIDTH, int(length) + 2 * MARGIN), CARD_HEIGHT), 255)
    left = (card.width - length) / 2
    for piece, font in pieces:
        ImageDraw.Draw(card).text((left, BASELINE), piece, 0, font, anchor="ls")
        left += font.getlength(piece)
    return np.asarray(card)
