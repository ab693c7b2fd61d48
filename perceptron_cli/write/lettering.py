"""Fonts for users' text, and name cards for models that have none of their own."""

from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import escaped

# A name card, in pixels. The font and its baseline leave room for accents and descenders.
CARD_HEIGHT = 32
NARROWEST_CARD = 128
MARGIN = 8
FONT_SIZE = 22
BASELINE = 24
# A card grows with its text, so a name is cut off after this many characters.
LONGEST_NAME = 200

# The Latin alphabets end here. Our own font is trusted with them, which saves searching for others.
END_OF_LATIN = "\u0250"


@cache
def own_font() -> str:
    """Return the font that comes with matplotlib. Unlike Pillow's own, it has accented letters."""
    # Finding the package is much faster than importing it.
    package = find_spec("matplotlib")
    assert package is not None
    return str(Path(str(package.origin)).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf")


@cache
def _fonts() -> list[str]:
    """Return the paths of all fonts, in the order in which to try them."""
    from matplotlib.font_manager import findSystemFonts

    return [own_font(), *sorted(findSystemFonts())]


@cache
def _font_for(letter: str) -> str | None:
    """Return the path of the first scalable font that has this letter, if any has."""
    if letter < END_OF_LATIN:
        return own_font()
    from matplotlib.ft2font import FT2Font

    for path in _fonts():
        with suppress(OSError, RuntimeError):  # A damaged font is passed over.
            font = FT2Font(path)
            if font.scalable and font.get_char_index(ord(letter)):
                return path
    return None


def runs(text: str) -> list[tuple[str, str]]:
    """Split text into pieces, each with the path of a font that can draw it.

    Letters that no font has are spelled out as Python's escape sequences.
    """
    pieces = []
    for path, letters in groupby(escaped(text), key=_font_for):
        piece = "".join(letters)
        if path is None:
            spelled_out = ascii(piece)[1:-1]  # The slice drops the quotes that `ascii` adds.
            pieces.append((spelled_out, own_font()))
        else:
            pieces.append((piece, path))
    return pieces


@cache
def draw_card(name: str) -> Array:
    """Return the name in black on white (H, W), centred on a card that is wide enough for it."""
    pieces = [
        (piece, ImageFont.truetype(path, FONT_SIZE)) for piece, path in runs(name[:LONGEST_NAME])
    ]
    text_width = sum(font.getlength(piece) for piece, font in pieces)
    card_width = max(NARROWEST_CARD, int(text_width) + 2 * MARGIN)
    card = Image.new("L", (card_width, CARD_HEIGHT), color=255)
    draw = ImageDraw.Draw(card)
    left = (card_width - text_width) / 2
    for piece, font in pieces:
        # Anchored at the left of the baseline, pieces in different fonts line up.
        draw.text((left, BASELINE), piece, fill=0, font=font, anchor="ls")
        left += font.getlength(piece)
    return np.asarray(card)
