"""No output takes the place of a file of the user's."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from material import grey

WRITERS = [
    *(
        f"recall w.npz samples/face.png -o out.{suffix}"
        for suffix in ("png", "JPG", "bmp", "gif", "tif", "pgm", "webp", "npy")
    ),
    *(f"activations --plot out.{suffix}" for suffix in ("png", "svg", "pdf")),
    "recall w.npz samples/face.png --plot out.png",
    "evaluate w.npz samples/faces --plot out.png",
    "train samples/letters -o t.npz --plot out.png",
    "inspect w.npz --export out.npy",
    "gates --and --plot out.png",
    "capacity --inputs 2 --trials 2 --plot out.png",
]


@pytest.mark.parametrize("line", WRITERS)
def test_only_our_own_file_is_replaced_without_force(cli, memory, line):
    path = Path(line.split()[-1])
    mine = Path("samples/faces/owl.png").read_bytes()
    path.write_bytes(mine)
    cli.refuses(line, saying=[path.name, "--force"])
    assert path.read_bytes() == mine
    cli(line, "--force")
    assert path.read_bytes() != mine
    cli(line)
    if " -o out" in line and path.suffix != ".npy":
        assert np.abs(grey(path) - grey("samples/names/fox.png")).max() < 20


def test_an_array_of_the_users_is_not_taken_for_ours(cli, memory):
    np.save("out.npy", np.eye(3))
    cli.refuses("recall w.npz samples/face.png -o out.npy", saying="--force")


def test_a_wildcard_after_plot_destroys_no_photo(cli, memory):
    cues = sorted(Path(shutil.copytree("samples/cues", "cues")).iterdir())
    before = cues[0].read_bytes()
    cli.refuses("recall w.npz --plot", *cues, saying=cues[0].name)
    assert cues[0].read_bytes() == before


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("cue", ["cues", "cues/a.png"])
def test_an_input_under_another_name_is_refused_even_with_force(cli, memory, link, cue):
    Path("cues").mkdir()
    link(Path(shutil.copy("samples/face.png", "photo.png")).absolute(), "cues/a.png")
    cli.refuses("recall w.npz", cue, "--plot photo.png --force", saying="one of the inputs")
    link(Path(memory).absolute(), "model.npy")
    cli.refuses("inspect w.npz --export model.npy --force", saying="one of the inputs")
