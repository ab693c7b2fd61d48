"""Examples, `evaluate`, `add` and `forget`."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
from material import CREATURES, folder, grey, idx, photo, save, save_pairs
from PIL import Image


@pytest.mark.parametrize(
    "line",
    [
        "store",
        "store --hidden none",
        "store --hidden 500",
        "store --rule hebb",
        "store --activation softmax",
        "store --activation threshold",
        "train",
        "train --hidden patches",
        "train --hidden 40,20",
    ],
)
def test_new_pictures_are_named_and_strangers_are_not(cli, line):
    assert cli.json(line, "samples/album samples/names -o w.npz")[0]["examples"] == 40
    assert cli.json("evaluate w.npz samples/unseen")[0]["accuracy"] >= 0.85
    assert cli.names("w.npz samples/cues/stranger.png samples/letters", code=1) == ["-"] * 5
    assert cli.names("w.npz samples/album/fox/1.png -o out.png") == ["fox"]
    np.testing.assert_array_equal(grey("out.png"), grey("samples/names/fox.png"))


def test_store_says_what_it_picked(cli):
    out = cli("store samples/album -o w.npz").out
    assert all(words in out for words in ("patches:96", "ridge of", "left out"))


def test_speckle_is_taken_out_of_a_new_picture(cli):
    cli("store samples/album -o w.npz")
    records = cli.json("recall w.npz samples/unseen/owl --noise 0.1")
    assert [(record["name"], record["repaired"]) for record in records] == [("owl", True)] * 2


def test_the_estimate_is_not_fooled_by_random_labels_or_copies(cli):
    for number in range(120):
        save(f"album/{number % 4}/{number}.png", photo(number % 60))
    (record,) = cli.json("store album -o w.npz")
    assert record["held_out_accuracy"] < 0.5


def bars(seed, count):
    rng = np.random.default_rng(seed)
    pictures, labels = rng.integers(0, 40, (count, 12, 12), np.uint8), np.arange(count) % 2
    for picture, label in zip(pictures, labels, strict=True):
        (picture if label else picture.T)[rng.integers(12)] = 255
    return pictures, (7 + labels).astype(np.uint8)


def test_idx_and_npy_give_the_same_answers(cli):
    pictures, labels = bars(0, 80)
    Path("images.gz").write_bytes(gzip.compress(idx(pictures)))
    Path("labels").write_bytes(idx(labels))
    np.save("new.npy", bars(1, 20)[0])
    answers = []
    for files in ("images.gz labels", save_pairs(pictures / 255, labels.astype(float))):
        cli("store", files, "-o w.npz")
        answers.append(cli("recall w.npz new.npy").out)
    assert answers[0] == answers[1]
    assert cli.names("w.npz new.npy") == ["7", "8"] * 10


def test_rows_that_no_line_separates_need_no_tuning(cli):
    points = np.random.default_rng(0).normal(size=(2500, 2)) * [1, 1000]
    labels = np.where(np.hypot(*(points / [1, 1000]).T) > 1.2, "out", "in")
    cli("store", save_pairs(points[:2200], labels[:2200]), "-o w.npz")
    assert (
        cli.json("evaluate w.npz", save_pairs(points[2200:], labels[2200:]))[0]["accuracy"] > 0.95
    )


def test_evaluate_counts_mistakes_and_strangers(cli, memory):
    for name, source in (("cat", "faces/cat"), ("owl", "faces/fox"), ("pig", "more/faces/pig")):
        save(f"test/{name}/1.png", Image.open(f"samples/{source}.png"))
    clean, noisy = cli.json("evaluate w.npz test --noise 0,1")
    assert clean == clean | {"examples": 2, "accuracy": 0.5, "unknown": 0, "strangers": 1}
    assert np.argwhere(clean["confusion"]).tolist() == [[1, 1], [4, 2]]
    assert noisy["unknown"] == 2
    assert "test/owl/1.png\towl\tfox\t1.000" in cli("evaluate w.npz test").out


@pytest.mark.parametrize("inputs", ["faces", "album"])
@pytest.mark.parametrize("options", ["", "--binarize --activation tanh --seed 3"])
def test_add_and_forget_give_the_very_file_of_storing_anew(cli, inputs, options):
    for kind in (inputs, "names"):
        shutil.copytree(f"samples/{kind}", f"most/{kind}")
        Path(f"rest/{kind}").mkdir(parents=True)
        for path in [*Path(f"most/{kind}").glob("cat*"), *Path(f"most/{kind}").glob("owl*")]:
            path.rename(f"rest/{kind}/{path.name}")
    cli(f"store samples/{inputs} samples/names -o all.npz", options)
    cli(f"store most/{inputs} most/names -o most.npz", options)
    shutil.rmtree("most")
    shutil.copy("most.npz", "w.npz")
    assert cli.json(f"add w.npz rest/{inputs} rest/names")[0]["names"] == len(CREATURES)
    assert Path("w.npz").read_bytes() == Path("all.npz").read_bytes()
    cli("forget w.npz cat OWL")
    assert Path("w.npz").read_bytes() == Path("most.npz").read_bytes()


def test_changes_that_cannot_be_made_leave_the_model_alone(cli, memory):
    before = Path(memory).read_bytes()
    save("new/cat.png", photo(0))
    cli.refuses("add w.npz new samples/names/cat.png", saying="`forget`")
    cli.refuses("add w.npz samples/more/faces", saying="cards")
    cli.refuses("forget w.npz dog", saying="dog")
    cli.refuses("forget w.npz", *CREATURES, saying="empty")
    assert Path(memory).read_bytes() == before


@pytest.mark.parametrize("line", ["train samples/faces", "store samples/fruit.csv"])
def test_other_models_are_told_what_to_do_instead(cli, line):
    cli(line, "-o w.npz")
    cli.refuses("forget w.npz cat", saying=f"`{line.split()[0]}` again")


def test_the_folder_of_one_name_adds_to_that_name_and_loose_pictures_are_refused(cli):
    cli("store samples/album -o w.npz")
    assert cli.json("evaluate w.npz samples/unseen/owl")[0]["accuracy"] == 1
    (record,) = cli.json("add w.npz samples/unseen/owl")
    assert (record["names"], record["examples"]) == (8, 42)
    cli.refuses("add w.npz samples/cues/stranger.png", saying="sub-folder")


def test_numbered_files_are_examples_of_their_folder_even_where_names_are_numbers(cli):
    for name in range(10):
        folder(f"digits/{name}", ["a.png", "b.png"], seed=2 * name)
    for name in (7, 10):
        folder(f"more/{name}", [f"{number}.png" for number in range(1, 10)], seed=50)
    cli("store digits -o w.npz")
    cli.refuses("add w.npz more/10", saying="sub-folder")
    cli("add w.npz more/7")
    (record,) = cli.json("evaluate w.npz more/7")
    assert record["confusion"][7][7] == record["examples"] == 9


def test_forgetting_the_widest_card_gives_the_file_of_storing_anew(cli):
    folder("faces", ["a.png", "b.png", "c.png"])
    for name, width in (("a", 20), ("b", 25), ("c", 60)):
        save(f"names/{name}.png", photo(width, width, 10))
    cli("store faces names -o w.npz")
    cli("forget w.npz c")
    for kind in ("faces", "names"):
        Path(kind, "c.png").unlink()
    cli("store faces names -o anew.npz")
    assert Path("w.npz").read_bytes() == Path("anew.npz").read_bytes()
