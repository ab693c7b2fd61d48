"""Folders, pairing and names."""

import os
import shutil
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from material import folder, photo, save


def test_clutter_is_skipped_and_visible_files_are_counted(cli):
    folder("faces", ["a.png", "b.png"])
    Path("faces/__MACOSX").mkdir()
    for name in (".DS_Store", "Thumbs.db", "desktop.ini", "._a.png", "__MACOSX/a.png", "notes.txt"):
        Path("faces", name).write_text("clutter")
    result = cli("store faces -o w.npz --json")
    assert (result.records[0]["examples"], "Skipped 1 file " in result.err) == (2, True)
    assert cli.names("w.npz faces") == ["a", "b"]


def test_case_and_accents_do_not_matter_for_pairing(cli):
    folder("faces", ["Ada.JPG", unicodedata.normalize("NFD", "José.png")])
    folder("names", ["ada.png", "José.png"], seed=5)
    cli("store faces names -o w.npz")
    assert cli.names("w.npz faces") == ["ada", "José"]


def test_numbered_files_are_paired_by_number(cli):
    folder("faces", ["face1.png", "face2.png", "face10.png"])
    folder("names", ["name01.png", "name02.png", "name10.png"], seed=5)
    cli("store faces names -o w.npz")
    assert cli.names("w.npz faces") == ["name01", "name02", "name10"]
    assert cli.json("evaluate w.npz faces names")[0]["accuracy"] == 1


@pytest.mark.parametrize(
    ("faces", "names"),
    [("ada bob", "ada"), ("ada", "ada bob"), ("ada1 bob2", "cat1 dog2"), ("a1 a2 bob", "b1 b2 b3")],
)
def test_files_are_never_paired_by_luck(cli, faces, names):
    folder("faces", [f"{stem}.png" for stem in faces.split()])
    folder("names", [f"{stem}.png" for stem in names.split()])
    cli.refuses("store faces names -o w.npz", saying=["bob", "--pair order"])


def test_pairing_by_order_is_natural_and_shown(cli):
    folder("faces", ["x2.png", "x10.png"])
    folder("names", ["ada.png", "bob.png"], seed=5)
    assert "faces/x10.png with names/bob.png" in cli("store faces names -o w.npz --pair order").err
    assert cli.names("w.npz faces/x10.png") == ["bob"]


def test_two_files_of_one_name_suggest_a_sub_folder(cli):
    folder("faces", ["ada.png", "ada.jpg"])
    cli.refuses("store faces -o w.npz", saying=["ada.png", "ada.jpg", "sub-folder"])


def test_empty_missing_and_mixed_folders_are_named(cli):
    cli.refuses("store faces -o w.npz", saying="faces does not exist")
    Path("faces/bob").mkdir(parents=True)
    cli.refuses("store faces -o w.npz", saying="faces has no pictures")
    folder("faces", ["ada/1.png"])
    cli.refuses("store faces -o w.npz", saying="faces/bob has no pictures")
    folder("faces", ["loose.png"])
    cli.refuses("store faces -o w.npz", saying="loose.png")


def test_odd_names_stay_text(cli):
    plain = ["[red]x", ":smile:", "Zoë", "山田", "$a_{$"]
    shown = {
        "a\tb": "a\\tb",
        "c\nd": "c\\nd",
        "\x1b[2J": "\\x1b[2J",
        os.fsdecode(b"e\xff"): "e\\xff",
    }
    folder("faces", [f"{name}.png" for name in [*plain, *shown]])
    cli("store faces -o w.npz")
    lines = [
        line.split("\t") for line in cli("recall w.npz faces -o out/ --plot r.svg").out.splitlines()
    ]
    assert sorted(name for _, name, _ in lines) == sorted([*plain, *shown.values()])
    assert {record["name"] for record in cli.json("recall w.npz faces")} == {*plain, *shown}
    cli("inspect w.npz --plot i.svg")
    assert "$a_{$" in Path("i.svg").read_text()


@settings(max_examples=10)
@given(
    st.permutations(range(9)),
    st.lists(st.sampled_from(["png", "BMP", "Tif", "pgm"]), min_size=9, max_size=9),
)
def test_file_order_letter_case_and_lossless_format_change_nothing(cli, order, suffixes):
    shutil.rmtree("other", ignore_errors=True)
    for number, (place, suffix) in enumerate(zip(order, suffixes, strict=True)):
        save(f"album/{number // 3}/{number}.png", photo(number))
        save(f"other/{number // 3}/IMG{place}.{suffix}", photo(number))
    cli("store album -o a.npz")
    cli("store other -o b.npz")
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes()
