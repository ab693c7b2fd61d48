from pathlib import Path

import numpy as np
import pytest
from material import CREATURES, grey, save_pairs, signs

XOR = (
    np.array([[-1, -1, 1], [-1, 1, 1], [1, -1, 1], [1, 1, 1.0]]),
    np.array([[-1], [1], [1], [-1.0]]),
)
SAMPLES = "samples/faces samples/names"


@pytest.mark.parametrize("seed", range(5))
def test_every_card_is_learned_in_black_and_white(cli, seed):
    result = cli("train", SAMPLES, "-o w.npz --json --seed", seed)
    assert (result.records[0]["ending"], "black and white" in result.err) == ("converged", True)
    assert cli.names("w.npz samples/faces -o out/") == CREATURES
    np.testing.assert_array_equal(grey("out/owl.png"), 255 * (grey("samples/names/owl.png") > 127))


@pytest.mark.parametrize(
    "options", ["--activation linear", "--activation tanh", "--hidden 30", "--hidden patches"]
)
def test_other_units_learn_the_pairs_too(cli, options):
    assert cli.json("train", SAMPLES, "-o w.npz", options)[0]["recalled"] == 8
    assert cli.names("w.npz samples/faces") == CREATURES


@pytest.mark.parametrize("line", [SAMPLES, "samples/album", "samples/fruit.csv --hidden 20"])
def test_the_same_command_gives_the_same_file(cli, line):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        cli("train", line, "-o", name, "--seed", seed)
    assert Path("a").read_bytes() == Path("b").read_bytes() != Path("c").read_bytes()


def test_threshold_units_hold_more_than_n_pairs(cli):
    (record,) = cli.json("train", save_pairs(signs(0, 75, 50), signs(1, 75, 6)), "-o w.npz")
    assert (record["recalled"], record["ending"]) == (75, "converged")


@pytest.mark.parametrize("pairs", [20, 36])
def test_resuming_is_the_same_as_going_on(cli, pairs):
    files = save_pairs(signs(0, pairs, 32), signs(1, pairs, 40))
    assert (
        cli.json("train", files, "-o whole.npz --steps 70 --seed 3", code=1)[0]["ending"]
        == "epoch_limit"
    )
    cli("train", files, "-o parts.npz --steps 25 --seed 3", code=1)
    cli("train", files, "-o parts.npz --steps 45 --resume parts.npz", code=1)
    for name in ("whole", "parts"):
        cli(f"inspect {name}.npz --export {name}.npy")
    np.testing.assert_array_equal(np.load("whole.npy"), np.load("parts.npy"))


@pytest.mark.parametrize(
    "line", ["samples/album", "samples/album --hidden patches", "samples/fruit.csv --hidden 20"]
)
def test_a_recogniser_resumes_where_it_was(cli, line):
    (first,) = cli.json("train", line, "-o a.npz")
    (second,) = cli.json("train", line, "-o b.npz --resume a.npz --steps 1")
    assert (second["steps"], second["hidden"]) == (first["steps"] + 1, first["hidden"])
    assert second["recalled"] >= first["recalled"] - 2


def test_resume_refuses_other_data(cli):
    cli("train samples/faces -o a.npz")
    cli.refuses("train samples/letters -o b.npz --resume a.npz", saying="same names")
    cli("train", save_pairs(signs(0, 9, 8), signs(1, 9, 30)), "-o a.npz --steps 3", code=1)
    files = save_pairs(signs(0, 9, 8), signs(2, 9, 30))
    cli.refuses("train", files, "-o b.npz --resume a.npz", saying="same pairs")


def test_xor_is_shown_not_separable_and_a_hidden_layer_learns_it(cli):
    result = cli("train", save_pairs(*XOR), "-o w.npz --json", code=1)
    assert (result.records[0]["ending"], "--hidden" in result.err) == ("not_separable", True)
    assert cli.json("train x.npy z.npy -o w.npz --hidden 8")[0]["ending"] == "converged"


def test_examples_are_shown_not_separable_too(cli):
    Path("xor.csv").write_text("0,0,no\n0,1,yes\n1,0,yes\n1,1,no\n")
    assert cli.json("train xor.csv -o w.npz")[0]["ending"] == "not_separable"
    assert cli.json("train xor.csv -o w.npz --hidden 8,8")[0]["recalled"] == 4


def test_separable_data_is_never_called_otherwise(cli):
    files = save_pairs(signs(0, 45, 30), signs(1, 45, 1))
    assert cli.json("train", files, "-o w.npz --epochs 1", code=1)[0]["ending"] == "epoch_limit"


def test_a_diverging_rate_is_refused_with_one_that_works(cli):
    line = "train samples/faces -o w.npz --activation linear --rate"
    message = cli(line, "0.01", code=2).err
    assert not Path("w.npz").exists()
    cli(line, message.split("--rate ")[1].split()[0])


def test_a_learned_name_scores_one(cli):
    cli("train samples/faces -o w.npz")
    assert [record["score"] for record in cli.json("recall w.npz samples/faces")] == [1] * 8
