"""Storing pairs, and recalling them."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from material import CREATURES, folder, grey, photo, save, save_pairs, signs
from PIL import Image

from perceptron_cli.write.lettering import draw_card, runs


@pytest.mark.parametrize(
    "options",
    ["", "--hidden patches", "--hidden 50", "--size 20x10"]
    + [f"--activation {name}" for name in ("tanh", "sigmoid", "relu")],
)
def test_every_card_comes_back_pixel_for_pixel(cli, options):
    assert "all 8 pairs come back" in cli("store samples/faces samples/names -o w.npz", options).out
    assert cli.names("w.npz samples/faces -o out/") == CREATURES
    for name in CREATURES:
        np.testing.assert_array_equal(grey(f"out/{name}.png"), grey(f"samples/names/{name}.png"))


@pytest.mark.parametrize("options", ["--binarize", "--activation threshold"])
def test_black_and_white_cards_keep_their_text(cli, options):
    cli("store samples/faces samples/names -o w.npz", options)
    assert cli.names("w.npz samples/cues/covered-panda.png -o out.png") == ["panda"]
    np.testing.assert_array_equal(grey("out.png") == 255, grey("samples/names/panda.png") > 127)


@pytest.mark.parametrize("activation", ["linear", "threshold", "sigmoid", "softmax"])
def test_one_folder_alone_draws_a_card(cli, activation):
    cli("store samples/faces -o w.npz --activation", activation)
    assert cli.names("w.npz samples/face.png -o out.png") == ["fox"]
    np.testing.assert_array_equal(grey("out.png"), draw_card("fox"))


def test_a_drawn_card_has_accents_and_never_empty_boxes():
    assert not np.array_equal(draw_card("Zoë"), draw_card("Zoé"))
    assert [piece for piece, _ in runs("a\U0010ff00")] == ["a", "\\U0010ff00"]


def test_softmax_is_refused_for_cards(cli):
    cli.refuses("store samples/faces samples/names -o w.npz --activation softmax", saying="names")


def test_the_answer_comes_from_the_picture_and_not_its_name(cli, memory):
    shutil.copy("samples/faces/owl.png", "cat.png")
    (record,) = cli.json("recall w.npz cat.png")
    assert record == record | {"name": "owl", "score": 1, "runner_up_score": 0, "repaired": False}


def test_scores_are_the_shares_of_a_mix(cli, memory):
    save(
        "mix.png",
        (0.7 * grey("samples/faces/owl.png") + 0.3 * grey("samples/faces/cat.png"))
        .round()
        .astype("u1"),
    )
    (record,) = cli.json("recall w.npz mix.png --raw")
    assert (record["best"], record["runner_up"]) == ("owl", "cat")
    assert (record["score"], record["runner_up_score"]) == pytest.approx((0.7, 0.3), abs=0.01)
    cli("recall w.npz mix.png --raw --clean -o out.png")
    np.testing.assert_array_equal(grey("out.png"), grey("samples/names/owl.png"))


@pytest.mark.parametrize("command", ["store", "train"])
def test_cards_that_are_mixes_of_each_other_still_score_one(cli, command):
    for number in ("11", "12", "21", "22"):
        save(f"faces/{number}.png", photo(int(number)))
        save(f"names/{number}.png", draw_card(number))
    cli(command, "faces names -o w.npz")
    assert [record["score"] for record in cli.json("recall w.npz faces")] == [1] * 4


def test_hebb_fails_on_the_letters_and_the_exact_rule_does_not(cli):
    line = "store samples/letters samples/letters -o w.npz --activation threshold"
    assert "uncorrelated" in cli(line, "--rule hebb", code=1).err
    assert cli.json(line)[0]["recalled"] == 4


def test_own_activation_is_asked_for_again_and_never_imported(cli):
    Path("mine.py").write_text("open('ran', 'w').close()\ndef clip(x): return x.clip(-1, 1)")
    option = "--activation", Path("mine.py:clip").absolute()
    cli("store samples/faces samples/names -o w.npz", *option)
    Path("ran").unlink()
    cli.refuses("recall w.npz samples/face.png", saying="--activation mine.py:clip")
    assert not Path("ran").exists()
    assert cli.names("w.npz samples/face.png", *option) == ["fox"]
    assert str(Path.cwd()).encode() not in Path("w.npz").read_bytes()


def test_a_cue_comes_from_standard_input(cli, memory, monkeypatch):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(Path("samples/face.png").read_bytes()))
    )
    Path("-").mkdir()
    assert cli("recall w.npz -").out == "-\tfox\t1.000\n"


def test_a_bad_cue_is_reported_and_the_rest_are_answered(cli, memory):
    result = cli("recall w.npz samples/face.png gone.png samples/cues/stranger.png --brief", code=2)
    assert (result.out, "gone.png" in result.err) == ("fox\n-\n-\n", True)


def test_brief_answers_keep_a_line_for_an_unreadable_picture_in_a_folder(cli, memory):
    save("cues/a.png", Image.open("samples/faces/cat.png"))
    Path("cues/b.png").write_text("This is not a picture.")
    save("cues/c.png", Image.open("samples/faces/owl.png"))
    assert cli.names("w.npz cues", code=2) == ["cat", "-", "owl"]


def test_the_same_pair_twice_works(cli):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        save(f"faces/{name}.png", photo(seed))
        save(f"names/{name}.png", photo(seed + 9))
    assert cli.json("store faces names -o w.npz")[0]["recalled"] == 3
    assert [record["score"] for record in cli.json("recall w.npz faces")] == [1] * 3
    assert cli.names("w.npz faces/a.png --noise 0.3") == ["a"]


@pytest.mark.parametrize("command", ["store", "train"])
def test_one_input_with_two_targets_is_refused(cli, command):
    folder("faces", ["a.png"])
    folder("faces", ["b.png"])
    cli.refuses(command, "faces -o w.npz", saying=["a.png", "b.png"])


def test_nearly_the_same_input_gets_a_note(cli):
    folder("faces", ["a.png", "c.png"])
    save("faces/b.jpg", photo(0), quality=90)
    assert "faces/a.png and faces/b.jpg" in cli("store faces -o w.npz").err


@pytest.mark.parametrize(
    ("odd", "lost", "why"),
    [
        (255 - photo(0), "a.png, faces/c.png.", "negative"),
        (0 * photo(0) + 128, "c.png.", "mid-grey"),
    ],
    ids=["negative", "grey"],
)
def test_pairs_that_cannot_be_held_are_named(cli, odd, lost, why):
    folder("faces", ["a.png", "b.png"])
    save("faces/c.png", odd)
    message = cli("store faces -o w.npz", code=1).err
    assert f"come back: faces/{lost}" in message
    assert why in message
    assert cli.names("w.npz faces/b.png") == ["b"]


def test_more_pairs_than_inputs_suggests_train(cli):
    assert (
        "`train`"
        in cli("store", save_pairs(signs(0, 40, 30), signs(1, 40, 5)), "-o w.npz", code=1).err
    )


def test_two_cues_with_one_stem_keep_both_outputs_and_spare_other_files(cli, memory):
    for source, copy in (("cat", "a/x.png"), ("owl", "b/x.png"), ("fox", "out/x.png")):
        save(copy, Image.open(f"samples/faces/{source}.png"))
    for _ in range(2):
        cli("recall w.npz a b -o out")
        assert sorted(path.name for path in Path("out").iterdir()) == [
            "x-2.png",
            "x-3.png",
            "x.png",
        ]
    np.testing.assert_array_equal(grey("out/x.png"), grey("samples/faces/fox.png"))
    np.testing.assert_array_equal(grey("out/x-3.png"), grey("samples/names/owl.png"))
    cli.refuses("recall w.npz a b -o one.png", saying="folder")
    cli.refuses("recall w.npz a/x.png -o a/x.png", saying="one of the inputs")


def test_ill_conditioned_inputs_still_come_back(cli):
    cli("store", save_pairs(np.vander(np.linspace(0, 1, 12)), signs(0, 12, 12)), "-o w.npz")
    cli("recall w.npz x.npy -o r.npy")
    np.testing.assert_allclose(np.load("r.npy"), np.load("z.npy"), atol=1e-5)


def test_rows_with_equal_targets_are_one_answer(cli):
    cli("store", save_pairs(signs(0, 6, 50), np.eye(2)[[0, 1] * 3]), "-o w.npz")
    assert cli.json("evaluate w.npz x.npy z.npy")[0]["accuracy"] == 1
