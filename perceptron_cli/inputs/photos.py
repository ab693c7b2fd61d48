"""Tell photos from drawings, icons and handwriting, by their thumbnails."""

from perceptron_cli.core.marks import are_marks
from perceptron_cli.core.patterns import Array, even_sample
from perceptron_cli.core.pixels import RECOGNISER_PIXELS, is_colour

MOST_FLAT_PIXELS = 0.3  # In a drawing, a larger share of the pixels equal the one above them.
SAMPLE_SIZE = 50


def are_colour_photos(pictures: Array) -> bool:
    """Say whether they are in colour, larger than icons, and have few areas of one flat colour."""
    return is_colour(pictures) and not _are_icons(pictures) and not _are_flat(pictures)


def look_photographed(pictures: Array) -> bool:
    """Say whether they could be photos of people, in colour or grey.

    Only their middles are judged, since a portrait may have a plain background.
    """
    height, width = pictures.shape[1:3]
    middles = pictures[:, height // 4 : height - height // 4, width // 4 : width - width // 4]
    return not (_are_icons(pictures) or _are_flat(middles) or are_marks(middles))


def _are_icons(pictures: Array) -> bool:
    return bool(pictures.shape[1] * pictures.shape[2] < 0.9 * RECOGNISER_PIXELS)


def _are_flat(pictures: Array) -> bool:
    sample = even_sample(pictures, SAMPLE_SIZE)
    like_the_pixel_above = sample[:, 1:] == sample[:, :-1]
    if is_colour(pictures):
        like_the_pixel_above = like_the_pixel_above.all(axis=3)
    return not like_the_pixel_above.size or bool(like_the_pixel_above.mean() >= MOST_FLAT_PIXELS)
