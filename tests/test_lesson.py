"""What a first course asks of `store`, `train`, `recall`, `inspect` and `evaluate`."""

import csv
from pathlib import Path

import numpy as np
import pytest
from material import save_pairs, save_table, signs
from PIL import Image

import perceptron_cli as perceptron
from perceptron_cli.core.pixels import grey
from perceptron_cli.show.plots import answers as answer_plot
from perceptron_cli.show.plots import training as training_plot
from perceptron_cli.show.terminal import answers, evaluations, output, weights

BITS = [[1, 0, 1, 0], [1, 0, 0, 1], [1, 1, 0, 0], [0, 0, 1, 1]]
BIT_TARGETS = [[1, 0], [1, 0], [0, 1], [0, 1]]
CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def tables(inputs, targets):
    for name, rows in (("x", inputs), ("t", targets)):
        save_table(f"{name}.csv", " ".join(f"{name}{at + 1}" for at in range(len(rows[0]))), rows)
    return "x.csv t.csv"


def truth_table(outputs):
    save_table("gate.csv", "a b target", np.column_stack([CORNERS, outputs]).tolist())
    return "gate.csv"


@pytest.fixture
def terminal(monkeypatch):
    for module in (answers, evaluations, output, weights):
        monkeypatch.setattr(module, "on_terminal", lambda: True)


def test_two_hidden_units_learn_xor_from_almost_any_seed():
    models = [perceptron.train(CORNERS, [0, 1, 1, 0], hidden="2", seed=seed) for seed in range(20)]
    assert sum(model.recalled == 4 for model in models) >= 19


def test_the_report_says_that_learning_started_again(cli):
    line = f"train {truth_table([0, 1, 1, 0])} --hidden 2 -o w.npz"
    report = cli(line).out
    assert "started again" in report
    assert "all 4 training examples" in report
    assert "started again" in cli("inspect w.npz").out
    assert "started again" not in cli(line, "--epochs 300").out


def test_a_hopeless_network_keeps_its_best_start(cli):
    result = cli(f"train {truth_table([0, 1, 1, 0])} --hidden 1 -o w.npz")
    assert "3 of 4" in result.out
    assert "stuck" in result.err


@pytest.mark.parametrize("outputs", [[0, 0, 0, 1], [0, 1, 1, 0]])
def test_a_truth_table_has_no_held_out_figure(cli, outputs):
    result = cli("store", truth_table(outputs), "-o w.npz")
    assert "held out" not in result.out
    assert "all 4 training examples" in result.out
    assert not result.err
    assert cli.json("store gate.csv -o w.npz")[0]["held_out_accuracy"] is None


@pytest.mark.parametrize("hidden", ["4", "none"])
def test_the_curve_counts_what_each_frame_misclassifies(hidden):
    points = np.random.default_rng(0).normal(size=(60, 2))
    labels = (points[:, 0] * points[:, 1] > 0.1).astype(int)
    camera = training_plot.Camera()
    model = perceptron.train(points, labels, hidden=hidden, epochs=20, listener=camera)
    assert len(camera.networks) > 10
    for epoch, network in camera.networks.items():
        best = network.signals(model.encoding.encode(points)).fields.argmax(axis=1)
        assert model.outcome.training.curve[epoch - 1] == (best != labels).sum()


def test_a_film_shows_only_the_start_that_was_kept():
    camera = training_plot.Camera()
    model = perceptron.train(CORNERS, [0, 1, 1, 0], hidden="2", listener=camera)
    assert model.outcome.training.restarts
    epoch, network = max(camera.networks.items())
    best = network.run(model.encoding.encode(CORNERS)).argmax(axis=1)
    assert (best != [0, 1, 1, 0]).sum() == model.outcome.training.curve[epoch - 1] == 0


def test_threshold_units_give_the_targets_own_values(cli):
    cli("store", tables(BITS, BIT_TARGETS), "--rule hebb --activation threshold -o w.npz", code=1)
    sums = np.array(BITS) @ np.transpose(BITS) @ (2 * np.array(BIT_TARGETS) - 1)
    for _ in range(2):  # The second run may replace its own table.
        cli("recall w.npz x.csv -o out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [[int(row["output_1"]), int(row["output_2"])] for row in rows] == (sums > 0).tolist()
    assert "0 and 1 were scaled to -1 and 1" in cli("inspect w.npz").err


def test_a_row_of_zeros_does_not_keep_training_from_converging():
    model = perceptron.train(CORNERS, np.array([[0, 0], [1, 0], [1, 1], [1, 1]]))
    assert (model.ending, model.recalled) == ("converged", 4)


def test_a_sum_that_is_zero_on_paper_is_not_tipped_by_rounding():
    inputs, targets, cues = signs(0, 6, 10), signs(1, 6, 4), signs(2, 200, 10)
    model = perceptron.store(inputs, targets, rule="hebb", activation="threshold")
    outputs = [answer.output for answer in perceptron.recall(model, cues)]
    np.testing.assert_array_equal(outputs, np.sign(cues @ inputs.T @ targets))


def test_a_pair_has_the_number_of_its_row(cli):
    inputs, targets = np.eye(3), np.eye(3)[::-1]
    cli("store", tables(inputs.tolist(), targets.tolist()), "-o w.npz")
    assert cli("recall w.npz x.csv").out == "".join(f"x.csv:{n}\t{n}\t1.000\n" for n in (1, 2, 3))
    cli("store", save_pairs(inputs, targets), "-o w.npz")
    assert cli("recall w.npz x.npy").out == "".join(f"x.npy:{n}\t{n}\t1.000\n" for n in (0, 1, 2))


def test_inspect_prints_the_hebb_matrix(cli):
    cli("store", tables(BITS, BIT_TARGETS), "--rule hebb -o w.npz", code=1)
    assert cli("inspect w.npz").out.replace("\t", " ").splitlines()[-6:] == [
        "W x1 x2 x3 x4",
        "output_1 0.5 0 0.25 0.25",
        "output_2 0.25 0.25 0.25 0.25",
        "4 W x1 x2 x3 x4",
        "output_1 2 0 1 1",
        "output_2 1 1 1 1",
    ]
    expected = np.transpose(BIT_TARGETS) @ BITS / 4
    assert cli.json("inspect w.npz")[0]["weights"] == expected.tolist()


def test_a_large_memory_prints_no_numbers(cli):
    cli("store", save_pairs(signs(0, 3, 200), signs(1, 3, 200)), "-o w.npz")
    assert "output_1" not in cli("inspect w.npz").out + cli("recall w.npz x.npy -o -").out


@pytest.mark.usefixtures("terminal")
def test_recall_prints_the_output(cli):
    cli("store", tables(BITS, BIT_TARGETS), "--rule hebb -o w.npz", code=1)
    assert "x.csv:1  output (0.75, 0.5)" in cli("recall w.npz x.csv").out
    assert "x.csv:1  output (1, 0)" in cli("recall w.npz x.csv --clean").out
    expected = np.array(BITS) @ np.transpose(BITS) @ BIT_TARGETS / 4
    assert [record["output"] for record in cli.json("recall w.npz x.csv")] == expected.tolist()


def test_beyond_n_pairs_the_formula_fails_and_learning_works(cli):
    inputs = np.random.default_rng(0).normal(size=(30, 8))
    targets = np.sign(inputs @ np.random.default_rng(1).normal(size=(8, 3)))
    files = save_pairs(inputs, targets)
    assert "8 weights, too few to solve 30" in cli("store", files, "-o w.npz", code=1).err
    result = cli("train", files, "-o w.npz")
    assert "all 30 pairs" in result.out
    assert "only 8 pairs" in result.err


@pytest.mark.parametrize(("units", "recalled"), [("linear", 0), ("threshold", 10)])
def test_the_crowded_samples_show_that_lesson(cli, units, recalled):
    files = f"samples/crowded-inputs.csv samples/crowded-targets.csv --activation {units} -o w.npz"
    assert cli.json("store", files, code=1)[0]["recalled"] == recalled
    assert cli.json("train", files.replace(units, "threshold"))[0]["recalled"] == 12


@pytest.mark.parametrize("cards", ["", "samples/names"])
def test_the_plot_of_a_hebb_memory_shows_crosstalk(cli, cards):
    for rule, code in (("hebb", 1), ("exact", 0)):
        cli("store samples/faces", cards, "-o w.npz --rule", rule, code=code)
        cli("evaluate w.npz samples/faces --raw --plot p.svg")
        plot = Path("p.svg").read_text()
        assert ("Crosstalk" in plot) == (rule == "hebb")
        assert ("100.0% right" in plot) == (rule == "exact")
        assert (">target<" in plot) == bool(cards or rule == "hebb")


@pytest.mark.parametrize("option", ["--grey", "--binarize"])
def test_a_recall_plot_shows_what_the_network_saw(cli, monkeypatch, option):
    drawn = []
    monkeypatch.setattr(answer_plot, "_draw_values", lambda _, values: drawn.append(values))
    Path("in").mkdir()
    pictures = np.random.default_rng(0).integers(0, 256, (2, 12, 12, 3), np.uint8)
    for name, picture in zip("ab", pictures, strict=True):
        Image.fromarray(picture).save(f"in/{name}.png")
    cli("store in -o w.npz", option)
    cli("recall w.npz in/a.png --plot p.png")
    levels = grey(pictures)[0]
    expected = levels if option == "--grey" else 255 * (levels > np.median(levels))
    np.testing.assert_array_equal(drawn[0], expected)


def test_many_suspects_take_few_lines(cli):
    points = np.random.default_rng(0).normal(size=(600, 2))
    labels = (points[:, 0] > 0).astype(int)
    labels[np.argsort(points[:, 0])[:80:8]] = 1
    line = f"store {save_pairs(points, labels)} -o w.npz"
    assert len(cli.json(line)[0]["suspects"]) > 5
    assert cli(line).out.count("suspect\t") == 4


def test_evaluate_says_how_far_the_outputs_are_from_the_numbers(cli):
    files = tables(BITS, BIT_TARGETS)
    cli("store", files, "--rule hebb -o w.npz", code=1)
    errors = np.abs(np.array(BITS) @ np.transpose(BITS) @ BIT_TARGETS / 4 - BIT_TARGETS)
    assert f"outputs\t{errors.mean():.3g} from the targets" in cli("evaluate w.npz", files).out


def test_training_resumes_however_the_rows_were_numbered(cli):
    arrays = save_pairs(np.array(BITS), np.array(BIT_TARGETS))
    cli("train", arrays, "--steps 1 -o w.npz", code=1)
    cli("train", tables(BITS, BIT_TARGETS), "--resume w.npz -o w.npz")


@pytest.mark.usefixtures("terminal")
def test_a_wide_matrix_fits_the_terminal(cli):
    cli("store", save_pairs(signs(0, 5, 16), signs(1, 5, 2)), "-o w.npz")
    lines = cli("inspect w.npz").out.splitlines()
    assert max(map(len, lines)) <= output.console().width
    printed = [cell for line in lines if line.startswith("output_1") for cell in line.split()[1:]]
    expected = perceptron.load("w.npz").weights[0]
    np.testing.assert_allclose(np.array(printed, float), expected, atol=1e-4)


@pytest.mark.usefixtures("terminal")
def test_an_evaluation_with_no_mistake_is_short(cli, memory):
    assert len(cli("evaluate w.npz samples/faces").out.splitlines()) == 6
