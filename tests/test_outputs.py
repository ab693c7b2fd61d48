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


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
@pytest.mark.parametrize(
    "cue",
    [
        "x,y\n1.5,2\n",
        "x;y\n1,5;2\n",
        "1.5,2\n",
        "Größen\n\nx,y\n1.5,2\n",
        "x,y,predicted\n1.5,2,a\n",
    ],
)
def test_a_copy_of_our_table_of_answers_is_replaced(cli, cue, suffix):
    rows = [f"{n}.5,{n % 3},{'ab'[n > 4]}" for n in range(10)]
    Path("known.csv").write_text("\n".join(["x,y,kind", *rows]))
    Path("cue.csv").write_text(cue, "utf-8")
    cli("store known.csv -o w.npz --hidden none")
    cli(f"recall w.npz cue.csv -o out{suffix}")
    copy = Path(shutil.copyfile(f"out{suffix}", f"copy{suffix}"))
    cli("recall w.npz known.csv -o", copy)
    assert len(copy.read_text().splitlines()) == 11


def test_a_copy_of_our_answers_for_pictures_is_replaced(cli, memory):
    cli("recall w.npz samples/face.png -o out.csv")
    shutil.copyfile("out.csv", "copy.csv")
    cli("recall w.npz samples/face.png -o copy.csv")


@pytest.mark.parametrize(
    "table",
    [
        b"x,kind\n1,a\n",
        b"x,predicted,probability\n1,a,0.97\n",
        b"x,predicted,probability,checked\n1,a,0.9700,yes\n",
        b"x,y,z\n1,2,3\nx,predicted,probability\n1,a,0.9700\n",
        b"Written by perceptron-cli\n",
        b"\xff\xfe\0" * 100_000,
    ],
    ids=range(6),
)
def test_a_table_of_the_users_is_replaced_only_with_force(cli, memory, table):
    Path("mine.csv").write_bytes(table)
    cli.refuses("recall w.npz samples/face.png -o mine.csv", saying="--force")
    assert Path("mine.csv").read_bytes() == table
    cli("recall w.npz samples/face.png -o mine.csv --force")
