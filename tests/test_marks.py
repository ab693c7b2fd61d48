"""Marks are brought to one ink, size and place, whatever paper they are on."""

from unittest import mock

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from perceptron_cli.core import marks
from perceptron_cli.core.ruling import without_ruling

Y, X = np.indices((120, 160))
PAPER = np.full(X.shape, 200.0)


def centred(page):
    return marks.centred(np.clip(page, 0, 255).astype(np.uint8)[None], (28, 28))[0].astype(float)


def strokes(size, paths, width):
    """Return the share of each pixel that ink covers."""
    image = Image.new("L", size)
    for path in paths:
        ImageDraw.Draw(image).line(path, 255, width)
    return np.asarray(image) / 255


def ruling(spacing, darkness=0.3, degrees=0, first=10):
    """Return the share of the light that lines two pixels thick let through."""
    across = Y * np.cos(np.radians(degrees)) + X * np.sin(np.radians(degrees))
    distance = np.abs((across - first + spacing / 2) % spacing - spacing / 2)
    return 1 - darkness * np.clip(1.5 - distance, 0, 1)


def grain(sigma):
    return np.random.default_rng(0).normal(0, sigma, X.shape)


SEVEN = 1 - 0.8 * strokes((160, 120), [[(60, 38), (90, 38), (70, 84)]], 5)
RULINGS = {
    "lined": ruling(25),
    "narrow": ruling(9),
    "two faint lines": ruling(70, first=20),
    "two black lines": ruling(60, 0.8, first=27),
    "black": ruling(25, 0.85, first=24),
    "lighter than the paper": ruling(25, -0.25),
    "along the edge": ruling(30, first=0),
    "under a stroke": ruling(28),
    "margin": ruling(25) * ruling(999, 0.5, 90, first=20),
    "squared": ruling(20) * ruling(20, degrees=90),
    "tilted": ruling(25, degrees=4),
    "tilted squares": ruling(25, degrees=-6) * ruling(25, degrees=84),
    "one line through the mark": ruling(999, 0.8, first=60),
}


def assert_looks_like_the_plain_seven(page):
    plain, mark = centred(PAPER * SEVEN), centred(page)
    assert np.corrcoef(plain.ravel(), mark.ravel())[0, 1] > 0.93
    assert mark.max() == 255


@pytest.mark.parametrize("kind", RULINGS)
def test_a_mark_on_ruled_paper_looks_as_it_does_on_plain_paper(kind):
    assert_looks_like_the_plain_seven((PAPER - 0.1 * X) * RULINGS[kind] * SEVEN + grain(2))


# With no mark beside them, one or two black lines are a minus or an equals sign.
@pytest.mark.parametrize(
    "kind", sorted({*RULINGS} - {"two black lines", "one line through the mark"})
)
def test_blank_ruled_paper_is_a_blank_page(kind):
    assert not centred(PAPER * RULINGS[kind] + grain(2)).any()


@pytest.mark.parametrize(
    "line",
    [
        pytest.param(ruling(999, first=60), id="faint, through the mark"),
        pytest.param(ruling(999, 0.8, first=110), id="black, below the mark"),
    ],
)
def test_a_single_line_is_no_stroke_of_a_large_mark(line):
    seven = 1 - 0.8 * strokes((160, 120), [[(55, 20), (100, 20), (70, 95)]], 6)
    assert np.abs(centred(PAPER * line * seven) - centred(PAPER * seven)).mean() < 3


def test_a_stroke_stays_whole_where_it_crosses_a_black_line():
    rows = centred(PAPER * RULINGS["black"] * SEVEN).max(axis=1)
    inked = np.flatnonzero(rows > 128)
    assert len(inked) >= 18
    assert rows[inked[0] : inked[-1]].min() > 128


TIGHT_CROPS = {
    "1": [[(40, 0), (40, 79)]],
    "1 with a flag": [[(40, 79), (40, 0), (25, 20)]],
    "minus": [[(0, 40), (79, 40)]],
    "plus": [[(0, 40), (79, 40)], [(40, 0), (40, 79)]],
    "equals": [[(0, 28), (79, 28)], [(0, 52), (79, 52)]],
    "E": [[(79, 1), (1, 1), (1, 78), (79, 78)], [(0, 40), (79, 40)]],
    "H": [[(25, 0), (25, 79)], [(55, 0), (55, 79)], [(25, 40), (55, 40)]],
    "4": [[(55, 79), (55, 0), (0, 55), (79, 55)]],
    "$": [[(40, 0), (40, 79)], [(55, 15), (25, 25), (55, 55), (25, 65)]],
}


@pytest.mark.parametrize("name", TIGHT_CROPS)
@pytest.mark.parametrize("width", [2, 4, 12])
def test_strokes_from_edge_to_edge_are_not_taken_for_ruling(name, width):
    page = 230 - 200 * strokes((80, 80), TIGHT_CROPS[name], width)
    with mock.patch.object(marks, "without_ruling", return_value=None):
        untouched = centred(page)
    np.testing.assert_array_equal(centred(page), untouched)


def test_a_letter_that_fills_its_picture_has_no_ruling():
    image = Image.new("L", (120, 120))
    ImageDraw.Draw(image).text((20, 20), "H", 255, ImageFont.load_default(60))
    page = 255 - np.asarray(image.crop(image.getbbox()))
    assert without_ruling(page, marks.MIN_INK_CONTRAST) is None


DISTURBED_PAGES = {
    "light ink": 255 - PAPER * SEVEN,
    "faint ink": 150 + 50 * SEVEN,
    "uneven light": PAPER * SEVEN + 0.6 * X - 50,
    "grain": 100 + 100 * SEVEN + grain(10),
    "shadow": PAPER * SEVEN - 25 * (np.hypot(X - 130, Y - 30) < 12),
    "speck": PAPER * SEVEN - 160 * ((X == 150) & (Y == 110)),
}


@pytest.mark.parametrize("kind", DISTURBED_PAGES)
def test_ink_light_and_dirt_do_not_change_a_mark(kind):
    assert_looks_like_the_plain_seven(DISTURBED_PAGES[kind])


def test_grain_leaves_the_background_black():
    assert np.median(centred(DISTURBED_PAGES["grain"])) == 0


def test_neither_a_smudge_nor_grain_is_a_mark():
    assert not centred(PAPER - 15 * (np.hypot(X - 80, Y - 60) < 20)).any()
    assert not centred(PAPER + grain(10)).any()


def test_a_hairline_survives_shrinking():
    corner = strokes((160, 120), [[(30, 10), (30, 110), (127, 110)]], 1)
    mark = centred(PAPER - 150 * corner)
    assert (mark.max(axis=0) > 50).sum() >= 19
    assert (mark.max(axis=1) > 50).sum() >= 19


def test_a_mark_of_nearly_the_right_size_is_moved_without_blur():
    mark = 255 * strokes((28, 28), [[(6, 4), (18, 4), (11, 22)]], 2)
    result = centred(mark)
    assert set(result.ravel()) == {0, 255}
    assert result.sum() == mark.sum()
