"""Folders that `recall --sort-into` made, given back as examples."""

from pathlib import Path

import pytest
from material import folder

import perceptron_cli as perceptron


def store_and_sort(cli, names):
    """Store two pictures of each name, and sort them with one stranger into `sorted`."""
    files = [f"{number}.png" for number in range(2 * len(names))]
    folder("pictures", files)
    rows = [f"{file},{name}" for file, name in zip(files, names * 2, strict=True)]
    Path("labels.csv").write_text("\n".join(["file,label", *rows]))
    cli("store pictures labels.csv -o w.npz --hidden none")
    folder("others", ["stranger.png"], seed=99)
    cli("recall w.npz pictures others --sort-into sorted", code=1)
    assert Path("sorted/unknown/stranger.png").exists()


@pytest.mark.parametrize("names", [["cat", "fox"], ["a/b", "50%", "unknown"]])
@pytest.mark.parametrize(
    "line", ["add w.npz sorted", "evaluate w.npz sorted", "store sorted -o w.npz --hidden none"]
)
def test_unnamed_pictures_are_skipped_and_names_come_back(cli, line, names):
    store_and_sort(cli, names)
    result = cli(line, "--json")
    assert "Skipped 1 picture in sorted/unknown" in result.err
    assert result.records[0]["examples"] == 2 * len(names)
    assert set(perceptron.load("w.npz").names) == set(names)


@pytest.mark.parametrize("source", ["sorted", "sorted/a%2Fb"])
def test_an_escaped_or_shortened_name_is_the_models_own(cli, source):
    names = ["a/b", "long" * 60]
    store_and_sort(cli, names)
    folder("sorted/a%2Fb", ["new.png"], seed=50)
    assert cli.json("add w.npz", source)[0]["examples"] == 5
    assert list(perceptron.load("w.npz").names) == names


def test_the_user_may_empty_the_unknown_folder_by_naming_its_pictures(cli):
    store_and_sort(cli, ["cat", "fox"])
    Path("sorted/100%41").mkdir()
    Path("sorted/unknown/stranger.png").rename("sorted/100%41/stranger.png")
    assert "Skipped" not in cli("add w.npz sorted").err
    assert list(perceptron.load("w.npz").names) == ["100%41", "cat", "fox"]


def test_a_sorted_folder_with_no_named_picture_is_refused(cli):
    store_and_sort(cli, ["cat", "fox"])
    cli("recall w.npz others --sort-into unnamed", code=1)
    cli.refuses("add w.npz unnamed", saying="only in unnamed/unknown")


def test_the_users_own_unknown_folder_holds_strangers_or_a_name(cli):
    store_and_sort(cli, ["cat", "fox"])
    folder("mine", ["cat/1.png", "unknown/1.png", "unknown/2.png"], seed=50)
    assert "counted as strangers: unknown" in cli("evaluate w.npz mine").err
    assert cli.json("store mine -o own.npz --hidden none")[0]["names"] == 2
    folder("more", ["unknown/3.png"], seed=70)
    assert cli.json("add own.npz more")[0]["examples"] == 4
