"""Held-out figures and probabilities come true."""

from pathlib import Path

import numpy as np
import pytest
from material import photo, save, save_pairs

import perceptron_cli as perceptron


def blobs(seed, counts, apart=1.5, width=4):
    labels = np.repeat(np.arange(len(counts)), counts)
    centres = np.random.default_rng(0).normal(size=(len(counts), width)) * apart / 2
    return centres[labels] + np.random.default_rng(seed).normal(size=(len(labels), width)), labels


def table(header, *columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    Path("a.csv").write_text("\n".join([header, *rows]))
    return "a.csv"


def test_jpeg_copies_change_nothing():
    for number in range(60):
        save(f"album/{number % 4}/{number}.png", photo(number))
    plain = perceptron.store("album")
    for number in range(60):
        save(f"album/{number % 4}/{number}-copy.jpg", photo(number), quality=70)
    copied = perceptron.store("album")
    assert copied.held_out_accuracy == pytest.approx(plain.held_out_accuracy, abs=0.1)
    assert copied.outcome.held_out.examples == 120


@pytest.mark.parametrize("jitter", [0, 0.01])
@pytest.mark.parametrize(
    "make", [perceptron.store, lambda *data: perceptron.train(*data, hidden=200, hold_out=0.3)]
)
def test_rows_given_twice_do_not_vouch_for_each_other(make, jitter):
    X, labels = blobs(1, [100, 100], apart=0, width=10)
    model = make(np.vstack([X, X + jitter * blobs(2, [200], 0, 10)[0]]), np.tile(labels, 2))
    assert model.held_out_accuracy < 0.65


def test_rows_that_recur_by_nature_are_not_copies():
    X = np.random.default_rng(0).integers(2, size=(200, 3))
    assert perceptron.store(X, X.sum(axis=1) % 2).held_out_accuracy == 1


def test_the_figure_is_weighted_as_the_data_are():
    counts = np.array([900] * 2 + [4] * 400)
    model = perceptron.store(*blobs(1, counts, 3, 8), hidden="none")
    fresh = perceptron.evaluate(model, *blobs(2, counts, 3, 8))
    assert model.held_out_accuracy == pytest.approx(fresh.accuracy, abs=0.04)


@pytest.mark.parametrize("command", ["store", "train --hold-out 0.3"])
def test_a_rare_name_is_reported_and_balance_finds_it(cli, command):
    files = save_pairs(*blobs(1, [950, 50], apart=2.2))
    result = cli(command, files, "-o w.npz")
    assert all(
        words in result.out + result.err for words in ("baseline\t95.0%", "each name", "--balance")
    )
    assert cli.json(command, files, "-o w.npz --balance")[0]["held_out_balanced_accuracy"] > 0.6
    (record,) = cli.json("evaluate w.npz", save_pairs(*blobs(2, [950, 50], apart=2.2)))
    confusion = np.array(record["confusion"])
    assert record["recall"] == pytest.approx(confusion.diagonal() / confusion.sum(axis=1))
    assert record["precision"] == pytest.approx(confusion.diagonal() / confusion.sum(axis=0))
    assert record["balanced_accuracy"] == pytest.approx(np.mean(record["recall"]))
    assert (record["recall"][1] > 0.5, record["baseline_accuracy"]) == (True, 0.95)


@pytest.mark.parametrize(
    "line",
    [
        "store",
        "store --activation softmax",
        "store --activation threshold",
        "store --rule hebb",
        "train --epochs 9",
        "train --hidden 100 --epochs 60",
        "train --hold-out 0.3 --epochs 9",
    ],
)
def test_probabilities_come_true(cli, line):
    cli(line, save_pairs(*blobs(1, [1000, 600, 400])), "-o w.npz")
    X, labels = blobs(2, [2500, 1500, 1000])
    answers = perceptron.recall(perceptron.load("w.npz"), X, top=3)
    right = np.array([int(answer.best) for answer in answers]) == labels
    stated = np.array([answer.probability for answer in answers])
    for half in np.array_split(np.argsort(stated), 2):
        assert stated[half].mean() == pytest.approx(right[half].mean(), abs=0.07)
        if "softmax" in line:
            assert np.mean([answers[row].score for row in half]) == pytest.approx(
                right[half].mean(), abs=0.07
            )
    chances = [candidate.probability for candidate in answers[0].top]
    assert (sum(chances), chances) == (pytest.approx(1, abs=1e-4), sorted(chances, reverse=True))


def test_top_lists_the_best_names(cli):
    cli("store samples/album -o w.npz")
    (record,) = cli.json("recall w.npz samples/face.png --top 3")
    assert record["top"][0] == {
        "name": "fox",
        "score": record["score"],
        "probability": record["probability"],
    }
    assert [one["name"] for one in record["top"]][1:2] == [record["runner_up"]]
    assert len(cli("recall w.npz samples/face.png --top 3").out.split("\t")) == 9


@pytest.mark.parametrize("make", [perceptron.store, perceptron.train])
@pytest.mark.parametrize("spoil", ["outlier", "skew"])
def test_outliers_and_skew_cost_little(make, spoil):
    (X, labels), (fresh, truth) = blobs(1, [80] * 3, 4), blobs(2, [300] * 3, 4)
    clean = perceptron.evaluate(make(X, labels), fresh, truth).accuracy
    if spoil == "outlier":
        X[5] = -999
    else:
        X, fresh = np.exp(3 * X), np.exp(3 * fresh)
    assert perceptron.evaluate(make(X, labels), fresh, truth).accuracy >= clean - 0.03


def test_step_units_match_their_formula_and_find_a_narrow_band():
    X = np.random.default_rng(0).integers(100, size=(4000, 3))
    labels = np.isin(X[:, 0], [17, 18, 60]) | (X[:, 1] > 80)
    model = perceptron.store(X, labels)
    assert (model.hidden, model.held_out_accuracy > 0.99) == ("steps", True)
    units, row = model.fixed, model.encoding.encode(X[:1])
    fired = (units.signs * (row[0][units.columns] - units.cuts) > 0).all(axis=0)
    np.testing.assert_array_equal(units.run(row)[0], fired * units.outputs)


@pytest.mark.parametrize(
    ("title", "ids"),
    [
        ("customer_id", lambda n: f"C{n // 5:04}"),
        ("who", lambda n: f"C{n // 5:04}"),
        ("patient id", lambda n: n // 5),
        ("No", lambda n: 3 * n + n % 2),
        ("ref", lambda n: 1234567890123456000 + n),
        ("ref", lambda n: 9876543210123456000 + n),
    ],
)
def test_ids_are_not_inputs_and_their_rows_are_left_out_together(cli, title, ids):
    rng, rows = np.random.default_rng(0), range(300)
    repeats = 5 if ids(0) == ids(1) else 1
    traits = rng.normal(size=(2, 300 // repeats)).repeat(repeats, 1) + rng.normal(0, 0.1, (2, 300))
    file = table(
        f"a,{title},b,y", traits[0], map(ids, rows), traits[1], ("xy"[n // 150] for n in rows)
    )
    (record,) = cli.json("store", file, "-o w.npz")
    assert (record["input_shape"], record["held_out_accuracy"] < 0.7) == ([2], True)


@pytest.mark.parametrize("factor", [255, 1 / 255])
def test_cues_on_another_scale_are_refused(cli, factor):
    X = np.array([photo(number, 8, 8).ravel() for number in range(40)]) / max(factor, 1)
    cli("store", save_pairs(X, np.arange(40) % 2), "-o w.npz")
    np.save("cue.npy", X[0] * factor)
    cli.refuses("recall w.npz cue.npy", saying=["cue.npy", "scale"])


@pytest.mark.parametrize("seed", range(5))
def test_train_learns_the_middle_one_of_three_names(seed):
    sizes = np.repeat([[1.0], [2], [3]], 35, 0) + np.random.default_rng(0).normal(0, 0.2, (105, 2))
    assert perceptron.train(sizes, np.repeat(list("sml"), 35), seed=seed).recalled > 0.92 * 105


@pytest.mark.parametrize("seed", range(8))
def test_two_hidden_units_learn_xor_or_say_that_they_are_stuck(cli, seed):
    result = cli(
        "train", table("a,b,y", "0011", "0101", "0110"), "-o w.npz --hidden 2 --seed", seed
    )
    assert ("all 4" in result.out) != ("stuck. Try another --seed" in result.err)


def test_evaluate_shows_how_far_a_hebb_memory_is_from_its_cards(cli):
    errors = []
    for rule in ("exact", "hebb"):
        cli("store samples/faces samples/names -o w.npz --rule", rule, code=None)
        errors.append(cli.json("evaluate w.npz samples/faces --raw")[0]["output_error"])
    assert errors[0] < 0.01 < 20 < errors[1]
    assert "grey levels from the target pictures" in cli("evaluate w.npz samples/faces").out
