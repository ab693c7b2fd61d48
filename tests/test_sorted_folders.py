"""Folders that `recall --sort-into` made, given back as examples."""

import re
from pathlib import Path

import pytest
from material import folder

import perceptron_cli as perceptron

NAME_LISTS = [["cat", "fox"], ["a/b", "50%", "unknown"], ["cat", "Unknown"]]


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


def test_sorting_writes_nothing_but_the_pictures(cli):
    store_and_sort(cli, ["cat", "fox"])
    assert {path.name for path in Path("sorted").iterdir()} == {"cat", "fox", "unknown"}


@pytest.mark.parametrize("names", NAME_LISTS)
def test_add_skips_the_unknown_folder_and_all_below_it(cli, names):
    store_and_sort(cli, names)
    folder("sorted/unknown/1", ["another.png"], seed=50)
    result = cli("add w.npz sorted --json")
    assert "Skipped 2 pictures in sorted/unknown" in result.err
    assert result.records[0]["examples"] == 2 * len(names)
    assert set(perceptron.load("w.npz").names) == set(names)


@pytest.mark.parametrize("names", NAME_LISTS)
def test_evaluate_counts_the_unknown_folder_as_strangers(cli, names):
    store_and_sort(cli, names)
    notes = cli("evaluate w.npz sorted").err
    assert re.search(r"counted as strangers: unknown/?\.", notes)
    assert "Skipped" not in notes


@pytest.mark.parametrize("command", ["store", "train"])
def test_a_new_model_learns_the_folders_as_they_are_spelled(cli, command):
    store_and_sort(cli, ["a/b", "fox"])
    notes = cli(command, "sorted -o new.npz --hidden none").err
    assert 'sorted/unknown is learned as the name "unknown"' in notes
    assert list(perceptron.load("new.npz").names) == ["a%2Fb", "fox", "unknown"]


def test_a_model_made_from_a_sorted_folder_knows_that_folder(cli):
    store_and_sort(cli, ["cat", "unknown"])
    cli("store sorted -o new.npz --hidden none")
    assert "strangers" not in cli("evaluate new.npz sorted").err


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


def test_the_unknown_folder_is_the_models_own_name_if_no_escaped_one_is_beside_it(cli):
    folder("mine", ["cat/1.png", "unknown/1.png", "unknown/2.png"], seed=50)
    cli("store mine -o own.npz --hidden none")
    assert "strangers" not in cli("evaluate own.npz mine").err
    folder("more", ["unknown/3.png"], seed=70)
    assert cli.json("add own.npz more")[0]["examples"] == 4
