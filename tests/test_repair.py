"""Damaged cues are named, and strangers are not."""

from pathlib import Path

import numpy as np
import pytest
from material import folder, photo, save

import perceptron_cli as perceptron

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
            heard.append(done / total)

    heard = []
    folder("cues", [f"{number}.png" for number in range(150)], width=12, height=12)
    perceptron.recall(perceptron.store("samples/letters"), "cues", listener=Ear())
    assert 0 < heard[0] < heard[-1] == 1
