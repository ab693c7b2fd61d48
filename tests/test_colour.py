"""Colour, and marks on paper."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from material import photo, save, save_pairs
from PIL import Image, ImageDraw, ImageOps

import perceptron_cli as perceptron
from perceptron_cli.layers.patches import ColourPatchLayer

COLOURS = {"red": (200, 40, 40), "green": (20, 130, 30), "blue": (50, 70, 250)}


def disc(colour, x=16, y=16, radius=10):
    image = Image.new("RGB", (32, 32), "white")
    ImageDraw.Draw(image).circle((x, y), radius, colour)
    return np.asarray(image)


@pytest.mark.parametrize("line", ["store", "store --hidden none", "train", "train --hidden 8"])
def test_a_recogniser_takes_colour_where_it_is_needed(cli, line):
    assert "48x48 colour pixels" in cli(line, "samples/balloons -o w.npz").out
    assert cli.names("w.npz samples/balloon.png --guess") == ["green"]
    cli("inspect w.npz --plot i.png")
    assert cli.json(line, "samples/balloons -o w.npz --gray")[0]["input_shape"] == [48, 48]


def test_grey_is_kept_where_it_is_enough_and_add_may_change_that(cli):
    assert cli.json("store samples/album -o w.npz")[0]["input_shape"] == [50, 50]
    assert cli.json("store samples/album -o w.npz --color")[0]["input_shape"] == [50, 50, 3]
    cli("store samples/balloons -o w.npz")
    cli("forget w.npz red blue")
    assert set(cli.names("w.npz samples/balloons/red", code=1)) == {"-"}
    shutil.copytree("samples/balloons/green", "one/green")
    shutil.copytree("samples/album/cat", "one/cat")
    assert cli.json("store one -o w.npz --size 48x48")[0]["input_shape"] == [48, 48]
    assert cli.json("add w.npz samples/balloons")[0]["input_shape"] == [48, 48, 3]


@pytest.mark.parametrize("layout", ["{}.png", "{}/1.png"])
def test_one_disc_of_each_colour_is_stored_in_colour(cli, layout):
    for name, colour in COLOURS.items():
        save("discs/" + layout.format(name), disc(colour))
    assert "colour pixels" in cli("store discs -o w.npz").out
    assert cli.names("w.npz discs") == sorted(COLOURS)
    assert cli.names("w.npz discs --noise 0.1 --guess") == sorted(COLOURS)


@pytest.mark.parametrize("command", ["store", "train --activation linear"])
def test_colour_cards_come_back_only_with_colour(cli, command):
    cli(command, "samples/faces samples/faces -o w.npz --colour")
    assert cli.names("w.npz samples/cues/shifted-robot.png -o out.png --plot p.png") == ["robot"]
    card = np.asarray(Image.open("samples/faces/robot.png"), int)
    assert np.abs(np.asarray(Image.open("out.png")) - card).mean() < 0.5
    assert cli.json(command, "samples/faces samples/faces -o w.npz")[0]["outputs"] == 96 * 96


@pytest.mark.parametrize("channels", [1, 3])
def test_arrays_with_channels_are_pictures(cli, channels):
    pictures = np.array(
        [np.dstack([photo(3 * n + c, 12, 10) for c in range(channels)]) for n in range(4)]
    )
    files = save_pairs(np.tile(pictures, (2, 1, 1, 1)), np.tile(np.arange(4), 2))
    cli("store", files, "-o w.npz", "--colour" * (channels == 3))
    assert cli.names("w.npz x.npy") == list("01230123")
    assert cli.json("evaluate w.npz", files)[0]["accuracy"] == 1
    assert perceptron.recall(perceptron.load("w.npz"), pictures[2])[0].name == "2"


def test_colour_patches_match_a_plain_loop():
    rng = np.random.default_rng(0)
    picture, filters = rng.integers(0, 256, (6, 9, 3), np.uint8), rng.normal(size=(2, 75)) / 5
    padded, pooled, total = np.pad(picture, ((2, 2), (2, 2), (0, 0)), "edge"), 0, 0
    cells = np.arange(3) + 0.5
    for y, x in np.ndindex(6, 9):
        patch = padded[y : y + 5, x : x + 5].transpose(2, 0, 1).ravel().astype(float)
        responses = (
            np.vstack([filters, -filters]) @ (patch - patch.mean()) / np.sqrt(patch.var() + 400)
        )
        weights = np.exp(
            -2 * ((cells[:, None] - (y + 0.5) / 2) ** 2 + (cells - (x + 0.5) / 3) ** 2)
        )
        pooled, total = (
            pooled + np.maximum(responses - 0.6, 0)[:, None, None] * weights,
            total + weights,
        )
    outputs = ColourPatchLayer(filters.astype(np.float32)).run(picture[None])
    np.testing.assert_allclose(outputs[0], np.sqrt(pooled / total).ravel(), atol=2e-3)


@pytest.mark.parametrize("line", ["store", "train"])
def test_digits_are_named_in_any_ink_size_and_place(cli, line):
    assert "handwriting" in cli(line, "samples/digits -o w.npz").out
    for name in range(10):
        page = Image.new("L", (150, 90), 255)
        page.paste(
            ImageOps.invert(Image.open(f"samples/digits/{name}/1.png")).resize((50, 50)),
            (9 * name, 30),
        )
        save(f"pages/{name}.png", (np.asarray(page) * np.linspace(0.6, 0.9, 150)).astype(np.uint8))
    right = np.mean(np.array(cli.names("w.npz pages --guess")) == list("0123456789"))
    assert cli.json("evaluate w.npz pages")[0]["accuracy"] == right >= (line == "store" or 0.9)
    assert cli.names("w.npz samples/paper.png --plot p.svg --guess") == ["7"]
    assert "as seen" in Path("p.svg").read_text()


def test_a_blank_page_is_unknown_even_to_a_model_of_arrays():
    paths = sorted(Path("samples/digits").glob("*/*"))
    model = perceptron.store(
        [Image.open(path) for path in paths], [path.parent.name for path in paths]
    )
    grain = np.random.default_rng(0).normal(0, 4, (60, 80)) + np.linspace(150, 220, 80)
    assert [a.name for a in perceptron.recall(model, [grain, 0 * grain + 255])] == [None, None]


@pytest.mark.parametrize("count", [1, 12])
@pytest.mark.parametrize("differ", ["size", "place"])
def test_marks_stay_as_they_are_where_size_or_place_is_the_name(count, differ):
    rng = np.random.default_rng(0)

    def mark(name):
        x, radius = (16, 3 + 4 * name) if differ == "size" else (8 + 16 * name, 4)
        return disc("black", x + rng.integers(-2, 3), rng.integers(12, 20), radius)[..., 0]

    model = perceptron.store([mark(n % 2) for n in range(2 * count)], np.arange(2 * count) % 2)
    assert (
        perceptron.evaluate(model, [mark(n % 2) for n in range(20)], np.arange(20) % 2).accuracy
        > 0.8
    )


def test_an_unknown_cue_of_another_shape_gets_a_note(cli):
    cli("store samples/album -o w.npz")
    save("wide.png", ImageOps.pad(Image.open("samples/face.png"), (250, 96)))
    assert "a different shape" in cli("recall w.npz wide.png", code=1).err
