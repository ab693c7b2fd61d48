"""Damaged cues are named, and strangers are not. Each heuristic of repair has a case here."""

import io
from functools import cache
from pathlib import Path
from unittest import mock

import matplotlib
import numpy as np
import pytest
from material import folder, photo, save
from PIL import Image, ImageDraw, ImageFont

import perceptron_cli as perceptron
from perceptron_cli.inputs.speckle import despeckled, speckled
from perceptron_cli.memory.repair.colours import recoloured
from perceptron_cli.memory.repair.covers import visible_parts
from perceptron_cli.memory.repair.matching import Repairer

RNG = np.random.default_rng(0)
SPECKS, ROWS = RNG.random((48, 40)), np.arange(48)[:, None]
DAMAGE = {
    "speckle": lambda p: np.where(SPECKS < 0.5, 255 * (SPECKS < 0.25), p),
    "grey speckle": lambda p: np.where(SPECKS < 0.3, SPECKS * 850, p),
    "black half": lambda p: np.where(ROWS >= 24, 0, p),
    "grey half": lambda p: np.where(ROWS >= 24, 140, p),
    "white band": lambda p: np.where(abs(ROWS - 20) < 6, 255, p),
    "shift": lambda p: np.roll(p, (4, -3), (0, 1)),
    "dark": lambda p: p // 2,
    "light": lambda p: np.minimum(p * 1.4, 255),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(("command", "pairs"), [("store", 2), ("store", 12), ("train", 12)])
def test_damage_is_repaired_but_makes_no_stranger_known(cli, damage, command, pairs):
    folder("faces", [f"{number}.png" for number in range(pairs)])
    cli(command, "faces -o w.npz")
    for number in range(pairs + 6):
        save(f"cues/{number}.png", DAMAGE[damage](photo(number)).astype(np.uint8))
    records = cli.json("recall w.npz cues", code=1)
    assert [record["name"] for record in records] == [*map(str, range(pairs)), *[None] * 6]
    assert all(record["repaired"] for record in records[:pairs])


def test_the_sample_cues(cli, memory):
    records = cli.json("recall w.npz samples/cues", code=1)
    assert [r["name"] or "stranger" for r in records] == [
        Path(r["cue"]).stem.split("-")[-1] for r in records
    ]
    assert max(record["score"] for record in records) < 1
    assert records[-1]["score"] < 0.5


@pytest.mark.parametrize("source", ["samples/faces", "samples/album", "samples/more/faces"])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_picture_is_unknown_and_writes_nothing(cli, source, level):
    cli("store", source, "-o w.npz")
    save("blank.png", np.full((96, 96), level, np.uint8))
    assert cli.names("w.npz blank.png -o out.png", code=1) == ["-"]
    assert not Path("out.png").exists()


def test_raw_guess_and_threshold_overrule_unknown(cli, memory):
    for option in ("--raw", "--guess", "--threshold -1"):
        assert cli.names("w.npz samples/cues/stranger.png", option) != ["-"]
    assert cli.names("w.npz samples/face.png --threshold 1.5", code=1) == ["-"]
    assert not cli.json("recall w.npz samples/face.png --noise 0.4 --raw")[0]["repaired"]
    assert cli.json("recall w.npz samples/face.png --noise 0.4 --guess")[0]["repaired"]
    cli.refuses("recall w.npz samples/face.png --raw --guess", saying="together")


def test_speckle_that_was_shrunk_with_its_picture_is_repaired(cli):
    cli("store samples/faces -o w.npz --size 48x48")
    assert cli.names("w.npz samples/cues/speckled-owl.png") == ["owl"]


def test_progress_follows_the_answers_and_not_the_reading():
    class Ear(perceptron.Listener):
        def progress(self, task, done, total):
            if task == "Recalling":
                heard.append(done / total)

    heard = []
    folder("cues", [f"{number}.png" for number in range(150)], width=12, height=12)
    perceptron.recall(perceptron.store("samples/letters"), "cues", listener=Ear())
    assert 0 < heard[0] < heard[-1] == 1


def letter(character):
    font = ImageFont.truetype(f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans-Bold.ttf", 36)
    image = Image.new("L", (40, 40), 255)
    ImageDraw.Draw(image).text((20, 20), character, 0, font, anchor="mm")
    return np.asarray(image)


@cache
def pictures_of(kind):
    """Return six pictures to store, followed by six strangers."""
    if kind == "letters":
        return np.array([letter(character) for character in "BEOPHIFRQCLT"])
    width, height = (14, 16) if kind == "thumbnails" else (40, 48)
    return np.array([photo(seed, width, height) for seed in range(12)])


def covered(picture, level, rows, columns=(0, 1)):
    """Cover a box whose bounds are shares of the picture."""
    top, bottom = (int(share * picture.shape[0]) for share in rows)
    left, right = (int(share * picture.shape[1]) for share in columns)
    box = np.zeros(picture.shape, bool)
    box[top:bottom, left:right] = True
    return np.where(box, level, picture).astype(np.uint8)


def boxed(picture, level=128):
    return covered(picture, level, (0.3, 0.7), (0.2, 0.8))


def salted(picture, share):
    rng = np.random.default_rng(0)
    hit = rng.random(picture.shape) < share
    return np.where(hit, 255 * rng.integers(2, size=picture.shape), picture).astype(np.uint8)


def noisy(picture, sigma):
    noise = np.random.default_rng(0).normal(0, sigma, picture.shape)
    return (picture + noise).clip(0, 255).astype(np.uint8)


def as_jpeg(picture):
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=60)
    return np.asarray(Image.open(file))


def damaged_when_larger(picture, damage):
    image = Image.fromarray(picture)
    larger = image.resize((image.width * 3 // 2, image.height * 3 // 2), Image.Resampling.BILINEAR)
    damaged = Image.fromarray(damage(np.asarray(larger)))
    return np.asarray(damaged.resize(image.size, Image.Resampling.BILINEAR))


def accepted(kind, damage, cues):
    """Return the stored picture for which each damaged cue is accepted, or None."""
    pictures = pictures_of(kind)
    repairer = Repairer(pictures[:6])
    repairs = [repairer.repair(damage(picture)) for picture in pictures[cues]]
    return [repair.stored if repair.explained else None for repair in repairs]


NEEDED_TO_ACCEPT = {
    "salt and pepper": ("photos", lambda p: salted(p, 0.8)),
    "flat region": ("letters", boxed),
    "flat tolerance": ("photos", lambda p: boxed(p, noisy(0 * p + 128, 1))),
    "ringing": ("letters", lambda p: as_jpeg(covered(p, 128, (0.27, 0.7), (0.15, 0.8)))),
    "blank rows": ("letters", lambda p: covered(p, 0, (0.5, 1))),
    "cover under noise": ("thumbnails", lambda p: salted(covered(p, 128, (0.5, 1)), 0.2)),
    "exact residual": ("photos", lambda p: covered(p, 128, (0.2, 1))),
    "standard error": ("thumbnails", lambda p: salted(p, 0.5)),
    "decisive lead": ("photos", lambda p: damaged_when_larger(p, lambda q: salted(q, 0.4))),
}


@pytest.mark.parametrize("heuristic", NEEDED_TO_ACCEPT)
def test_damaged_copies_are_accepted(heuristic):
    assert accepted(*NEEDED_TO_ACCEPT[heuristic], slice(6)) == list(range(6))


def test_copies_under_heavy_gaussian_noise_are_accepted_and_strangers_are_not():
    answers = accepted("thumbnails", lambda p: noisy(p, 90), slice(12))
    assert sum(answer == index for index, answer in enumerate(answers)) >= 5
    assert answers[6:] == [None] * 6


NEEDED_TO_REFUSE = {
    "most hidden": ("thumbnails", lambda p: covered(p, 128, (0.5, 1))),
    "visible variance": ("thumbnails", lambda p: covered(p, 128, (0.2, 1))),
    "correlated residual": ("letters", lambda p: covered(p, 128, (0.34, 0.54))),
}


@pytest.mark.parametrize("heuristic", NEEDED_TO_REFUSE)
def test_damaged_strangers_are_refused(heuristic):
    assert accepted(*NEEDED_TO_REFUSE[heuristic], slice(6, 12)) == [None] * 6


def test_a_cover_that_hides_the_difference_between_two_pictures_leaves_the_cue_unknown():
    twins = np.array([photo(0), np.where(ROWS >= 30, photo(1), photo(0))])
    assert not Repairer(twins).repair(covered(photo(0), 0, (0.5, 1))).explained


def test_a_picture_that_is_stored_twice_is_not_its_own_rival():
    assert Repairer(np.array([photo(0), photo(0), photo(1)])).repair(photo(0) // 2).explained


def test_a_negative_is_not_a_copy():
    repair = Repairer(photo(0, 3, 3)[None]).repair(255 - photo(0, 3, 3))
    assert not repair.explained
    assert not repair.changed


def test_the_blended_rim_of_a_resized_cover_is_hidden_with_it():
    cue = damaged_when_larger(np.minimum(photo(0), 150), lambda p: boxed(p, 230))
    assert any(cue[visible].max() <= 150 for visible in visible_parts(cue))


def test_a_cover_is_found_in_a_drawing_with_two_larger_flat_areas():
    drawing = covered(np.full((48, 48), 220), 60, (0.5, 1))
    cue = covered(drawing, 140, (0.1, 0.4), (0.1, 0.4))
    assert any(visible.mean() > 0.8 and 140 not in cue[visible] for visible in visible_parts(cue))


def test_a_clean_picture_with_a_tiny_flat_spot_has_nothing_hidden():
    ramp = np.add.outer(4 * np.arange(24), 5 * np.arange(24)).astype(np.uint8) + 10
    ramp[9:11, 9:11] = 90
    assert len(list(visible_parts(ramp))) == 1


def test_a_perfect_match_ends_the_search():
    repairer = Repairer(pictures_of("letters")[:6])
    with mock.patch.object(repairer, "_matches", wraps=repairer._matches) as search:
        repairer.repair(letter("B") // 2)
    assert search.call_count == 1


def test_damage_that_no_mask_finds_is_filled_in_and_does_not_skew_the_lighting():
    cue = np.where(SPECKS < 0.3, SPECKS * 800 + 5, photo(0) * 0.8).astype(np.uint8)
    restored = Repairer(pictures_of("photos")).repair(cue).picture
    assert np.abs(restored.astype(int) - photo(0)).mean() < 1


def test_an_undamaged_cue_is_not_reported_as_repaired():
    stripes = np.tile(photo(0)[:1], (48, 1))
    repairer = Repairer(np.array([stripes, photo(1)]))
    assert not repairer.repair(stripes).changed
    assert not repairer.repair(photo(1) + np.uint8(4) * (SPECKS < 0.1)).changed
    assert not repairer.repair(noisy(photo(1), 4).clip(photo(1) - 8, photo(1) + 8)).changed


RED, GREEN = (200, 60, 60), (40, 130, 110)  # nearly the same grey


def painted(colour, rows=12, ground=(100, 100, 100)):
    picture = np.full((1, 12, 12, 3), ground, np.uint8)
    picture[:, :rows] = colour
    return picture


def one_speck(colour):
    picture = painted((100, 100, 100))
    picture[0, 5, 5] = colour
    return picture


def test_another_hue_is_noticed_in_any_exposure():
    assert recoloured(painted(GREEN), painted(RED))
    assert recoloured(painted(GREEN) // 2, painted(RED))


@pytest.mark.parametrize(
    ("cue", "stored"),
    [
        pytest.param(painted((200, 75, 40)), painted(RED), id="colour cast"),
        pytest.param(painted((95, 100, 110)), painted((110, 100, 95)), id="dull colours"),
        pytest.param(painted((90, 250, 250), 4, RED), painted(RED), id="coloured cover"),
        pytest.param(painted(GREEN, 1, RED), painted(RED), id="few cells"),
        pytest.param(one_speck(GREEN), one_speck(RED), id="one speck"),
    ],
)
def test_light_and_damage_are_not_taken_for_other_colours(cue, stored):
    assert not recoloured(cue, stored)


def test_only_many_isolated_black_or_white_pixels_count_as_speckle():
    one_black = photo(0).copy()
    one_black[9, 9] = 0
    overexposed = covered(photo(0), 255, (0, 0.3))
    pictures = np.array([salted(photo(0), 0.05), photo(0), one_black, overexposed])
    assert speckled(pictures).tolist() == [True, False, False, False]


@pytest.mark.parametrize(
    ("window", "expected"),
    [
        pytest.param([0, 0, 90, 0, 0, 100, 0, 110, 120], 100, id="noise is left out of the median"),
        pytest.param([0, 0, 0, 0, 0, 0, 0, 0, 120], 0, id="a black area stays black"),
        pytest.param([255, 255, 255, 0, 0, 255, 0, 0, 255], 255, id="two tones take a vote"),
        pytest.param([50, 50, 50, 50, 200, 50, 50, 50, 50], 200, id="a grey pixel is kept"),
    ],
)
def test_despeckling_the_middle_of_a_window(window, expected):
    assert despeckled(np.array(window, np.uint8).reshape(1, 3, 3))[0, 1, 1] == expected
