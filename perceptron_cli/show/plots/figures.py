"""What all plot files share: one style, fit for a slide, and one way of being saved."""

import io
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from PIL import Image

from perceptron_cli.files import replacing
from perceptron_cli.show.lettering import own_font, runs
from perceptron_cli.write.signature import SIGNATURE

# Okabe and Ito's colours, which colour-blind people can tell apart.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#D55E00", "#009E73", "#CC79A7"


# Its notes, such as of a font with no bold, are no trouble.
logging.getLogger("matplotlib").addHandler(logging.NullHandler())


@contextmanager
def figure(path: Path, width: float, height: float, title: str = "") -> Iterator[Figure]:
    """Yield a figure of this many inches, and then save it as the file's extension says."""
    with _style():
        sheet = Figure((width, height), dpi=120, layout="constrained")
        if title:
            sheet.suptitle(label(title, 80), fontsize=16, fontweight="bold")
        yield sheet
        kind = path.suffix[1:].lower()
        # A PDF's metadata may lie anywhere in it, so it also gets a comment near its end.
        ending = f"\n% {SIGNATURE}\ntrailer\n".encode() if kind == "pdf" else b"\ntrailer\n"
        with replacing(path) as file:
            file.write(ending.join(_drawn(sheet, kind).rsplit(b"\ntrailer\n", 1)))


def film(path: Path, frames: Iterable[Callable[[Figure], None]], milliseconds: int) -> None:
    """Save a GIF of what each function draws. The last frame stays for longer."""
    pictures = []
    with _style():
        for draw in frames:
            sheet = Figure((8, 7), dpi=90)
            sheet.subplots_adjust(0.12, 0.19, 0.96, 0.87)  # the same in each frame, so none jumps
            draw(sheet)
            pictures.append(Image.open(io.BytesIO(_drawn(sheet, "png"))).convert("RGB"))
    durations = [milliseconds] * (len(pictures) - 1) + [3000]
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


def _drawn(sheet: Figure, kind: str) -> bytes:
    for text in sheet.findobj(Text):  # `label` may have added fonts since they were made
        text.set_fontfamily(matplotlib.rcParams["font.family"])
    sheet.savefig(file := io.BytesIO(), format=kind, metadata={"Creator": SIGNATURE})
    return file.getvalue()


@contextmanager
def _style() -> Iterator[None]:
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(
            {
                "font.size": 12,
                "font.family": ["DejaVu Sans"],
                "text.parse_math": False,
                "axes.prop_cycle": cycler(
                    color=[BLUE, ORANGE, GREEN, PINK], linestyle=["-", "--", "-.", ":"]
                ),
                "axes.spines.top": False,
                "axes.spines.right": False,
                "lines.linewidth": 2.5,
                "grid.alpha": 0.35,
                "image.interpolation": "nearest",
                "svg.fonttype": "none",
            }
        )
        yield


def label(text: str, longest: int = 24) -> str:
    """Return users' text ready for a plot, and make sure that a font for it is in use."""
    pieces = runs(text if len(text) <= longest else f"{text[: longest - 3]}...")
    for path in {path for _, path in pieces} - {own_font()}:
        font_manager.fontManager.addfont(path)
        family = font_manager.FontProperties(fname=path).get_name()
        matplotlib.rcParams["font.family"] = [*matplotlib.rcParams["font.family"], family]
    return "".join(piece for piece, _ in pieces)


def name_ticks(axes: Axes, columns: Sequence[str] | None, rows: Sequence[str] | None) -> None:
    """Name the columns and rows of a matrix, or as many of them as fit."""
    for axis, names, turn in ((axes.xaxis, columns, 90), (axes.yaxis, rows, 0)):
        if names is None:
            continue
        places = range(0, len(names), len(names) // 41 + 1)
        labels = [label(names[place]) for place in places]
        turn = turn if sum(map(len, labels)) > 40 else 0
        axis.set_ticks(places, labels, rotation=turn, size=11 if len(places) < 16 else 7)
