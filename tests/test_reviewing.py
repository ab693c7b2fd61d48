"""What helps a user to check a model and its answers."""

import shutil
from pathlib import Path

import numpy as np
from material import photo, save
from PIL import Image

import perceptron_cli as perceptron


def test_a_misfiled_picture_is_listed_but_not_saved(cli):
    shutil.copytree("samples/album", "album")
    assert cli.json("store album -o w.npz")[0]["suspects"] == []
    shutil.move("album/fox/1.png", "album/owl/odd.png")
    (record,) = cli.json("store album -o w.npz")
    assert record["suspects"] == [
        {"example": "album/owl/odd.png", "name": "owl", "predicted": "fox"}
    ]
    assert (
        "album/owl/odd.png is labelled owl, but looks like fox" in cli("store album -o w.npz").out
    )
    assert b"odd.png" not in Path("w.npz").read_bytes()
    assert not perceptron.load("w.npz").suspects


def test_a_mislabelled_row_is_listed():
    labels = np.arange(90) % 3
    rows = np.random.default_rng(0).normal(size=(90, 4)) + 5 * np.eye(4)[labels]
    labels[7] = 2
    assert perceptron.store(rows, labels).suspects == [("inputs:7", "2", "1")]


def test_explain_gives_the_nearest_stored_examples(cli):
    cli("store samples/album -o w.npz")
    (record,) = cli.json("recall w.npz samples/album/owl/2.png --explain")
    assert [near["name"] for near in record["nearest"]] == ["owl"] * 3
    first, second, third = (near["similarity"] for near in record["nearest"])
    assert round(first, 3) == 1 > second >= third
    line = cli("recall w.npz samples/album/owl/2.png --explain").out.split("\t")
    assert line[3:5] == ["owl", "1.000"]


def test_explain_works_for_a_memory_and_refuses_a_model_with_no_pictures(cli, memory):
    (answer,) = perceptron.recall(perceptron.load(memory), "samples/face.png", explain=True)
    assert (answer.nearest[0].name, answer.nearest[0].picture.shape[:2]) == ("fox", (96, 96))
    cli("train samples/album -o w.npz")
    cli.refuses("recall w.npz samples/face.png --explain", saying="has none")


def test_a_plot_of_many_cues_shows_the_most_doubtful(cli):
    cli("store samples/album -o w.npz")
    cat, fox = (Image.open(f"samples/album/{name}/1.png").convert("RGB") for name in ("cat", "fox"))
    torn = save("torn.png", Image.blend(cat, fox, 0.5))
    result = cli("recall w.npz samples/album", torn, "--guess --plot p.svg")
    assert "12 most doubtful" in result.err
    assert "torn.png" in Path("p.svg").read_text()


def test_many_unknown_cues_do_not_crowd_the_named_ones_out_of_a_plot(cli):
    cli("store samples/album -o w.npz")
    strangers = [save(f"strangers/{number}.png", photo(number)) for number in range(20)]
    cli("recall w.npz", *strangers, "samples/album --plot p.svg", code=1)
    assert Path("p.svg").read_text().count(">unknown<") == 6
