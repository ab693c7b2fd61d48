from pathlib import Path

import numpy as np
import pytest
from material import save_pairs, signs

MAGIC = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}


@pytest.mark.parametrize("suffix", MAGIC)
def test_the_extension_chooses_the_format(cli, suffix):
    cli(f"activations --plot a.{suffix}")
    assert Path(f"a.{suffix}").read_bytes().startswith(MAGIC[suffix])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("gates --xor --learn", "hidden space"),
        ("capacity --inputs 4 --trials 5", "Cover"),
        ("train samples/faces -o t.npz", "converged after"),
        ("recall w.npz samples/cues --guess", "repaired"),
        ("evaluate w.npz samples/faces --noise 0,0.5", "with noise"),
    ],
)
def test_plots_show_their_subject(cli, memory, line, words):
    cli(line, "--plot a.svg")
    assert words in Path("a.svg").read_text()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("store samples/faces samples/names", "Overlaps of the stored inputs"),
        ("store samples/letters samples/letters --rule hebb", "The weights for each name"),
        ("store samples/album --hidden patches:8", "Patch filters"),
        ("train samples/album --hidden 4", "first hidden units"),
        ("store samples/fruit.csv", "skin yellow"),
        ("train x.npy z.npy", ">weight<"),
    ],
)
def test_inspect_draws_every_kind_of_model(cli, line, words):
    save_pairs(signs(0, 5, 9), signs(1, 5, 3))
    cli(line, "-o w.npz", code=None)
    cli("inspect w.npz --plot a.svg")
    assert words in Path("a.svg").read_text()


def test_inspect_finds_the_most_alike(cli):
    X = signs(0, 6, 200)
    X[4, :180] = X[1, :180]
    cli("store", save_pairs(X, np.eye(6)), "-o w.npz")
    (record,) = cli.json("inspect w.npz")
    assert record["most_alike"][0] == {
        "names": ["1", "4"],
        "cosine": pytest.approx(X[1] @ X[4] / 200),
    }
    assert record["capacity"] == 200


def test_an_unknown_extension_is_refused_before_the_work(cli):
    cli.refuses("train samples/faces -o w.npz --plot a.doc", saying=".png, .svg, .pdf")
    assert not Path("w.npz").exists()
