"""Marks on a plain ground, such as handwriting on paper."""

import numpy as np

from perceptron_cli.core.patterns import CACHED, Array, Shape, blocks
from perceptron_cli.core.pixels import grey, resized
from perceptron_cli.core.threads import threaded_maths

PLAIN = 0.15  # of the strongest ink: what is nearer than this to the ground is ground
GROUND = 0.7  # of a picture of marks, at least
FAINTEST = 24  # grey levels, and times the ground's own grain: fainter ink is a blank page
GRAINS = 6
FILLS = 5 / 7  # of the picture, along the mark's longer side
STRAY = 0.004  # of the ink on each side, which may be specks and does not widen the mark


def are_marks(pictures: Array) -> bool:
    """Say whether most of the pictures are mostly plain ground."""
    ink = np.abs(_ink(_some(pictures))[0])
    ground = ink <= PLAIN * ink.max(axis=(1, 2), keepdims=True)
    return bool(np.mean(ground.mean(axis=(1, 2)) > GROUND) > 0.5) and min(ink.shape[1:]) > 7


def are_glyphs(pictures: Array) -> bool:
    """Say whether the pictures are marks, or in just two tones, as letters that fill them are."""
    levels = _some(pictures).astype(np.float32)
    low, high = levels.min(axis=(1, 2), keepdims=True), levels.max(axis=(1, 2), keepdims=True)
    toned = np.minimum(levels - low, high - levels) <= PLAIN * (high - low)
    return bool(np.mean(toned.mean(axis=(1, 2)) > 0.85) > 0.5) or are_marks(pictures)


def are_solid(marks: Array) -> bool:
    """Say whether centred marks are filled shapes: at 9x9 pixels, strokes fill hardly any."""
    cells = resized(_some(marks), (9, 9)).astype(float)
    return bool(cells[cells > 180].sum() > 0.3 * cells.sum())


def centred(pictures: Array, shape: Shape) -> Array:
    """Return each mark in white on black, at one size, with its centre of mass in the middle.

    A blank page becomes all black. A picture that is already so is returned nearly as it is.
    """
    marks = np.empty((len(pictures), *shape), np.uint8)

    def fill(part: slice) -> None:
        marks[part] = _centred(grey(pictures[part]), shape)

    threaded_maths(fill, list(blocks(len(pictures), pictures[0].size, CACHED)))
    return marks


def softened(marks: Array) -> Array:
    """Blur marks by (1, 2, 1) / 4 both ways, so that those that were resized are like the rest."""
    sums = np.pad(marks, ((0, 0), (1, 1), (1, 1))).astype(np.uint16)
    sums = sums[:, :-2] + 2 * sums[:, 1:-1] + sums[:, 2:]
    return np.asarray((sums[:, :, :-2] + 2 * sums[:, :, 1:-1] + sums[:, :, 2:]) // 16, np.uint8)


def _centred(pictures: Array, shape: Shape) -> Array:
    ink, grain = _ink(pictures)
    ink *= np.sign(np.einsum("mij,mij->m", ink * ink, ink))[:, None, None]  # the side of the skew
    peak = ink.max(axis=(1, 2))
    floor = np.where(peak < np.maximum(FAINTEST, GRAINS * grain), 999, 3 * grain)
    ink -= floor[:, None, None]
    np.maximum(ink, 0, out=ink)
    strong = ink * (ink > 2 * PLAIN * (peak - floor)[:, None, None])
    (height, down), (width, across) = (_extent(strong.sum(axis=axis)) for axis in (2, 1))
    side = FILLS * min(shape)
    longer = np.maximum(height, width)
    steps = np.where(np.abs(longer - side) <= side / 10, 1, longer / side)  # old pixels to a new
    rows = _resampling(down, steps, shape[0], ink.shape[1])
    marks = rows @ ink @ _resampling(across, steps, shape[1], ink.shape[2]).swapaxes(1, 2)
    marks *= 255 / np.maximum(marks.max(axis=(1, 2), keepdims=True), 1e-6)
    return np.asarray(np.rint(marks))


def _some(pictures: Array) -> Array:
    return grey(pictures[:: len(pictures) // 50 + 1])


def _ink(pictures: Array) -> tuple[Array, Array]:
    """Return grey pictures less the plane that best fits each one's border, and its grain."""
    y, x = np.indices(pictures.shape[1:])
    plane = np.stack([np.ones_like(x), y, x], axis=-1).astype(np.float32)
    border = (y == 0) | (x == 0) | (y == y.max()) | (x == x.max())
    slopes = pictures[:, border] @ np.linalg.pinv(plane[border]).T
    ink = pictures - np.tensordot(slopes, plane, (1, 2))
    edge = np.sort(np.abs(ink[:, border]), axis=1)
    return ink, 1.5 * edge[:, edge.shape[1] // 2]


def _extent(profiles: Array) -> tuple[Array, Array]:
    """Return the length and the centre of each row of ink totals."""
    shares = profiles / np.maximum(profiles.sum(axis=1, keepdims=True), 1e-6)
    before = np.cumsum(shares, axis=1)
    lengths = ((before > STRAY) & (before - shares < 1 - STRAY)).sum(axis=1)
    return np.maximum(lengths, 1), shares @ np.arange(profiles.shape[1], dtype=np.float32)


def _resampling(centres: Array, steps: Array, new: int, old: int) -> Array:
    """Return (M, new, old) triangular weights. Without a change of size, pixels move whole."""
    starts = centres - steps * (new - 1) / 2
    starts = np.where(steps == 1, np.rint(starts), starts)
    places = (starts[:, None] + steps[:, None] * np.arange(new)).astype(np.float32)
    weights = np.abs(places[:, :, None] - np.arange(old, dtype=np.float32))
    weights /= -np.maximum(steps, 1).astype(np.float32)[:, None, None]
    weights += 1
    return np.asarray(np.maximum(weights, 0, out=weights))
