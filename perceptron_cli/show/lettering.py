"""Fonts for users' text, and name cards for models that have none of their own."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from perceptron_cli.core.patterns import Array
from perceptron_cli.show.output import escaped

CARD_HEIGHT, CARD_WIDTH, MARGIN = 32, 128, 8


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
def drawable(text: str) -> tuple[str, str]:
    """Return the text and a font that has all of it. Failing that, it is spelled with escapes."""
    text = escaped(text)
    if max(text, default="") < "\u0250":
        return text, own_font()
    from matplotlib.ft2font import FT2Font

    for path in _fonts():
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):
            continue
        if font.scalable and all(font.get_char_index(ord(letter)) for letter in text):
            return text, path
    return text.encode("latin-1", "backslashreplace").decode("latin-1"), own_font()


@cache
def draw_card(name: str) -> Array:
    """Return the name in black on white, on a card that is wide enough for it."""
    text, path = drawable(name[:200])
    font = ImageFont.truetype(path, 22)
    width = max(CARD_WIDTH, int(font.getlength(text)) + 2 * MARGIN)
    card = Image.new("L", (width, CARD_HEIGHT), 255)
    ImageDraw.Draw(card).text((width / 2, CARD_HEIGHT / 2), text, 0, font, anchor="mm")
    return np.asarray(card)
