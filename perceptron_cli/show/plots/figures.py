"""What all plot files share: one style, fit for a slide, and one way of being saved."""

import io
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from PIL import Image

from perceptron_cli.core.patterns import Array
from perceptron_cli.files import replacing
from perceptron_cli.write.lettering import own_font, runs
from perceptron_cli.write.signature import SIGNATURE

# Okabe and Ito's colours, which colour-blind people can tell apart.
BLUE = "#0072B2"
ORANGE = "#D55E00"
GREEN = "#009E73"
PINK = "#CC79A7"

LONGEST_TITLE = 80  # characters
# An animation rests on its result for this long before it starts again.
LAST_FRAME_MILLISECONDS = 3000

# These keep the names along an axis of a matrix from running into each other.
MOST_TICKS = 41
MOST_LARGE_TICKS = 15
MOST_HORIZONTAL_CHARACTERS = 40

# Matplotlib logs harmless notes, such as that a font has no bold. This keeps them off stderr.
logging.getLogger("matplotlib").addHandler(logging.NullHandler())


@contextmanager
def figure(path: Path, width: float, height: float, title: str = "") -> Iterator[Figure]:
    """Yield a figure of this many inches, and then save it as the file's extension says."""
    with _style():
        sheet = Figure((width, height), dpi=120, layout="constrained")
        if title:
            sheet.suptitle(label(title, LONGEST_TITLE), fontsize=16, fontweight="bold")
        yield sheet
        file_format = path.suffix[1:].lower()
        with replacing(path) as file:
            content = _rendered(sheet, file_format)
            file.write(_signed_pdf(content) if file_format == "pdf" else content)


def _signed_pdf(content: bytes) -> bytes:
    """Add the signature as a comment before the PDF's last trailer.

    Only the ends of a file are searched for it, and a PDF's metadata may lie anywhere.
    """
    around_trailer = content.rsplit(b"\ntrailer\n", 1)
    return f"\n% {SIGNATURE}\ntrailer\n".encode().join(around_trailer)


def film(path: Path, frames: Iterable[Callable[[Figure], None]], milliseconds: int) -> None:
    """Save a GIF with a frame for what each function draws. The last frame stays for longer."""
    pictures = []
    with _style():
        for draw in frames:
            sheet = Figure((8, 7), dpi=90)
            # An automatic layout would differ from frame to frame, and the axes would jump.
            sheet.subplots_adjust(left=0.12, bottom=0.19, right=0.96, top=0.87)
            draw(sheet)
            png = io.BytesIO(_rendered(sheet, "png"))
            pictures.append(Image.open(png).convert("RGB"))
    durations = [milliseconds] * (len(pictures) - 1) + [LAST_FRAME_MILLISECONDS]
    with replacing(path) as file:
        pictures[0].save(
            file,
            "GIF",
            save_all=True,
            append_images=pictures[1:],
            duration=durations,
            loop=0,
            comment=SIGNATURE,
        )


def _rendered(sheet: Figure, file_format: str) -> bytes:
    """Return the figure as a file's content, with the signature that marks it as ours."""
    # `label` may have added fonts since some of the texts were made.
    for text in sheet.findobj(Text):
        text.set_fontfamily(matplotlib.rcParams["font.family"])
    buffer = io.BytesIO()
    sheet.savefig(buffer, format=file_format, metadata={"Creator": SIGNATURE})
    return buffer.getvalue()


@contextmanager
def _style() -> Iterator[None]:
    """Use our style for a while, whatever the user's own matplotlib settings are."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(
            {
                "font.size": 12,
                "font.family": ["DejaVu Sans"],
                "text.parse_math": False,  # A dollar sign in a name is not TeX.
                "axes.prop_cycle": cycler(
                    color=[BLUE, ORANGE, GREEN, PINK], linestyle=["-", "--", "-.", ":"]
                ),
                "axes.spines.top": False,
                "axes.spines.right": False,
                "lines.linewidth": 2.5,
                "grid.alpha": 0.35,
                "image.interpolation": "nearest",
                "svg.fonttype": "none",  # Text stays text, and can be edited.
            }
        )
        yield


def label(text: str, longest: int = 24) -> str:
    """Return users' text shortened for a plot, and add the fonts that it needs to the style."""
    if len(text) > longest:
        text = f"{text[: longest - 3]}..."
    pieces = runs(text)
    extra_fonts = {path for _, path in pieces} - {own_font()}
    for path in extra_fonts:
        font_manager.fontManager.addfont(path)
        family = font_manager.FontProperties(fname=path).get_name()
        matplotlib.rcParams["font.family"] = [*matplotlib.rcParams["font.family"], family]
    return "".join(piece for piece, _ in pieces)


def draw_picture(axes: Axes, picture: Array) -> None:
    """Draw a grey or colour picture, in a light frame."""
    axes.imshow(picture, cmap="gray", vmin=0, vmax=255, interpolation="antialiased")
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="0.7")


def whole_number_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def name_ticks(axes: Axes, columns: Sequence[str] | None, rows: Sequence[str] | None) -> None:
    """Name the columns and rows of a matrix, or as many of them as fit."""
    if columns is not None:
        _name_axis(axes.xaxis, columns, may_rotate=True)
    if rows is not None:
        _name_axis(axes.yaxis, rows, may_rotate=False)


def _name_axis(axis: Axis, names: Sequence[str], may_rotate: bool) -> None:
    stride = len(names) // MOST_TICKS + 1
    places = range(0, len(names), stride)
    labels = [label(names[place]) for place in places]
    is_crowded = sum(map(len, labels)) > MOST_HORIZONTAL_CHARACTERS
    axis.set_ticks(
        places,
        labels,
        rotation=90 if may_rotate and is_crowded else 0,
        size=11 if len(places) <= MOST_LARGE_TICKS else 7,
    )
