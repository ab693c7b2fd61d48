"""Models of numbers."""

import csv
import pickle
from pathlib import Path

import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes
from transcripts import on_terminal

import perceptron_cli as perceptron
from perceptron_cli.layers.kernel import KernelUnits
from perceptron_cli.layers.manhattan import ManhattanUnits
from perceptron_cli.regression.ranges import conformal_margin

BRAKING = "samples/braking.csv"


@pytest.fixture
def braking(cli):
    cli("store", BRAKING, "--label distance_m -o w.npz")
    Path("cue.csv").write_text("note,speed_kmh\na,50\n\nb,100\n")


def line(count, noise=0.0):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(count, 3))
    return rows, rows @ [2, -1, 0.5] + 7 + noise * rng.normal(size=count)


@pytest.mark.parametrize("make", [perceptron.store, perceptron.train])
def test_one_linear_unit_finds_the_least_squares_line(make):
    rows, numbers = line(200, noise=0.1)
    with_ones = np.column_stack([rows, np.ones(200)])
    expected = with_ones @ np.linalg.lstsq(with_ones, numbers, rcond=None)[0]
    answers = perceptron.recall(make(rows, numbers, hidden="none"), rows)
    np.testing.assert_allclose([answer.value for answer in answers], expected, atol=0.02)


def test_a_line_is_chosen_for_a_line_and_extrapolates():
    model = perceptron.store(*line(12))
    assert perceptron.recall(model, [[10, 0, 0]])[0].value == pytest.approx(27, abs=0.01)


def test_a_large_offset_costs_no_precision():
    rows, numbers = line(50)
    model = perceptron.store(rows, numbers + 1e9)
    assert perceptron.recall(model, [[0, 0, 0]])[0].value == pytest.approx(1e9 + 7, abs=0.01)


def test_kernel_units_follow_their_formula():
    rng = np.random.default_rng(0)
    centres, scales, rows = rng.normal(size=(5, 3)), rng.uniform(size=3), rng.normal(size=(4, 3))
    expected = np.exp(-np.linalg.norm((rows[:, None] - centres) * scales, axis=2))
    np.testing.assert_allclose(KernelUnits(centres, scales).run(rows), expected, rtol=1e-5)


def test_columns_that_do_not_matter_do_not_swamp_those_that_do():
    rows = np.random.default_rng(0).uniform(-2, 2, (1200, 20))
    numbers = np.sin(2 * rows[:, 0]) * rows[:, 1] + rows[:, 1]
    model = perceptron.store(rows[:600], numbers[:600])
    assert perceptron.evaluate(model, rows[600:], numbers[600:]).r2 > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_two_columns_that_matter_only_together_are_found_among_many(seed):
    rows = np.random.default_rng(seed).uniform(-1, 1, (2500, 40))
    numbers = np.cos(3 * rows[:, 0]) * rows[:, 1]
    model = perceptron.store(rows[:2000], numbers[:2000], hidden="kernel")
    assert perceptron.evaluate(model, rows[2000:], numbers[2000:]).r2 > 0.9


@given(st.integers(0, 99))
def test_manhattan_units_follow_their_formula(seed):
    rng = np.random.default_rng(seed)
    centres, scales, rows = rng.normal(size=(5, 3)), rng.uniform(size=3), rng.normal(size=(4, 3))
    expected = np.exp(-(np.abs(rows[:, None] - centres) * scales).sum(axis=2))
    np.testing.assert_allclose(ManhattanUnits(centres, scales).run(rows), expected, rtol=1e-5)


def test_ranges_grow_with_the_errors_and_hold_for_small_and_large_numbers():
    rng = np.random.default_rng(0)
    sizes = rng.uniform(1, 100, (3000, 1))
    prices = sizes[:, 0] * rng.normal(10, 2, 3000)
    answers = perceptron.recall(perceptron.store(sizes[:1000], prices[:1000]), sizes[1000:])
    low, high = np.array([(answer.low, answer.high) for answer in answers]).T
    holds = (low <= prices[1000:]) & (prices[1000:] <= high)
    is_small = sizes[1000:, 0] < 50
    assert 0.85 < holds[is_small].mean() < 0.96
    assert 0.85 < holds[~is_small].mean() < 0.96


def test_a_curve_with_a_jump_gets_two_layers_and_survives_saving():
    rng = np.random.default_rng(0)
    rows = rng.uniform(-2, 2, (400, 3))
    numbers = rows[:, 0] * rows[:, 1] + 3 * (rows[:, 2] > 0.3) + rng.normal(0, 0.1, 400)
    model = perceptron.store(rows, numbers)
    perceptron.save(model, "w.npz")
    assert model.hidden.endswith("+steps")
    for copy in (perceptron.load("w.npz"), pickle.loads(pickle.dumps(model))):
        assert perceptron.recall(copy, rows) == perceptron.recall(model, rows)
        assert copy.summary() == model.summary()


def test_real_data_are_predicted_well_and_the_ranges_come_true():
    frame = load_diabetes(as_frame=True).frame
    results = []
    for seed in range(5):
        order = np.random.default_rng(seed).permutation(len(frame))
        model = perceptron.store(frame.iloc[order[:280]], label="target")
        results.append(perceptron.evaluate(model, frame.iloc[order[280:]]))
    assert np.mean([result.r2 for result in results]) > 0.42
    assert 0.86 < np.mean([result.in_range for result in results]) < 0.94


@given(st.integers(9, 300))
def test_the_margin_covers_nine_tenths_of_the_gaps_between_errors(count):
    margin = conformal_margin(-np.arange(1.0, count + 1))
    assert (margin - 1) / (count + 1) < 0.9 <= margin / (count + 1)


def test_where_some_rows_come_again_a_stored_one_is_fitted_closely():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(300, 5))
    numbers = rows[:, 0] + rng.normal(size=300)
    again = np.r_[0:300, 0:80]
    model = perceptron.store(rows[again], numbers[again])
    assert perceptron.evaluate(model, rows[:80], numbers[:80]).r2 > 0.7  # A line gives 0.5.
    assert model.held_out_r2 < 0.6


def test_rows_that_are_given_twice_do_not_vouch_for_each_other():
    rng = np.random.default_rng(0)
    rows, numbers = rng.normal(size=(80, 6)), rng.normal(size=80)
    assert perceptron.store(np.tile(rows, (2, 1)), np.tile(numbers, 2)).held_out_r2 < 0.2


@pytest.mark.parametrize(
    ("labels", "options", "job"),
    [
        (np.arange(40) * 1.5, "--label y", "numbers"),
        (np.arange(40) % 3, "--label y", "examples"),
        (np.arange(40) % 3 + 1001, "--label y", "examples"),
        (np.arange(40) % 2 + 0.5, "--label y", "examples"),
        (np.arange(10), "--label y", "examples"),
        (np.arange(40) % 3, "--task regression", "numbers"),
        (np.arange(40) * 1.5, "--task classification", "examples"),
    ],
)
def test_what_the_label_is_taken_for(cli, labels, options, job):
    pandas.DataFrame({"x": np.sqrt(labels), "y": labels}).to_csv("t.csv", index=False)
    assert cli.json("store t.csv -o w.npz", options)[0]["job"] == job


def test_a_last_column_of_measurements_is_refused_naming_both_options(cli):
    cli.refuses("store", BRAKING, "-o w.npz", saying=["--label", "--task regression"])


def test_prices_are_read_as_written_and_a_row_with_none_is_left_out(cli):
    rows = [f'{size**0.5},"${1000 * size**0.5:,.2f}"' for size in range(2, 30)]
    Path("t.csv").write_text("\n".join(["size,price", *rows, "3.3,"]))
    result = cli("store t.csv --label price -o w.npz --json")
    assert (result.records[0]["examples"], "1 row with no price: 29" in result.err) == (28, True)
    Path("cue.csv").write_text("size\n4\n")
    assert cli.json("recall w.npz cue.csv")[0]["value"] == pytest.approx(4000, abs=1)


def test_the_numbers_may_be_in_a_file_of_their_own(cli):
    rows, numbers = line(30)
    np.save("x.npy", rows)
    np.savetxt("x.csv", rows, delimiter=",")
    np.save("y.npy", numbers)
    np.savetxt("y.csv", numbers)
    for files in ("x.npy y.npy", "x.csv y.npy", "x.npy y.csv", "x.csv y.csv"):
        cli("store", files, "--task regression -o w.npz")
        assert cli.json("evaluate w.npz", files)[0]["r2"] > 0.999


def test_every_output_of_recall_has_the_same_answers(cli, braking):
    records = cli.json("recall w.npz cue.csv")
    assert [record["value"] for record in records] == pytest.approx([32.5, 100], abs=3)
    expected = [[str(record[key]) for key in ("value", "low", "high")] for record in records]
    for _ in range(2):  # The second run replaces the table of the first.
        lines = cli("recall w.npz cue.csv -o answers.csv").out.splitlines()
    assert [text.split("\t")[1:] for text in lines] == expected
    header, *rows = csv.reader(Path("answers.csv").read_text().splitlines())
    assert header == ["note", "speed_kmh", "predicted", "low", "high"]
    assert [row[2:] for row in rows if row[0]] == expected
    assert cli.names("w.npz cue.csv missing.csv -o v.npy", code=2) == [
        *(value for value, _, _ in expected),
        "-",
    ]
    assert np.load("v.npy").tolist() == [[record["value"]] for record in records]


def test_a_value_beyond_the_stored_ones_gets_a_wider_range(cli, braking):
    assert not cli("recall w.npz cue.csv").err
    Path("cue.csv").write_text("speed_kmh\n50\n200\n")
    result = cli("recall w.npz cue.csv --json")
    assert "cue.csv:2, speed_kmh lies beyond" in result.err
    usual, far = (record["high"] - record["low"] for record in result.records)
    assert far > 5 * usual


def test_evaluate_refuses_raw_for_a_number(cli, braking):
    cli.refuses("evaluate w.npz", BRAKING, "--raw", saying="predicts a number")


@pytest.mark.parametrize("option", ["--top 2", "--raw", "--threshold 0", "--sort-into s"])
def test_options_for_names_are_refused(cli, braking, option):
    cli.refuses("recall w.npz cue.csv", option, saying="predicts a number")


def test_training_learns_a_curve_and_can_be_resumed(cli):
    cli("train", BRAKING, "--task regression --hidden 8 --epochs 5 -o w.npz")
    (record,) = cli.json("train", BRAKING, "--resume w.npz -o w.npz --plot p.svg")
    assert (record["epochs"], record["held_out_r2"] > 0.99) == (305, True)
    titles = ("Predicted against true", "The fitted curve", "Learning curve")
    assert all(title in Path("p.svg").read_text() for title in titles)


def test_a_gif_of_a_number_is_one_picture_and_the_model_is_saved(cli):
    cli("train", BRAKING, "--task regression --epochs 2 -o w.npz --plot p.gif")
    assert Path("p.gif").read_bytes().startswith(b"GIF")
    assert perceptron.load("w.npz").job == "numbers"


def test_a_model_no_better_than_the_mean_says_so(cli):
    rng = np.random.default_rng(0)
    pandas.DataFrame(rng.normal(size=(200, 3)), columns=[*"aby"]).to_csv("t.csv", index=False)
    assert "little or no better" in cli("store t.csv --label y -o w.npz").err


def test_inspect_and_recall_draw_the_number(cli, braking):
    assert "held out" in cli("inspect w.npz --plot p.svg").out
    assert "change in distance_m" in Path("p.svg").read_text()
    cli("recall w.npz cue.csv --plot p.svg")
    assert "90% range" in Path("p.svg").read_text()


def test_measurements_with_units_do_not_each_become_a_name(cli):
    rows = [f"{size**0.5},{size * 1.5} m" for size in range(30)]
    Path("t.csv").write_text("\n".join(["size,length", *rows]))
    cli.refuses("store t.csv --label length -o w.npz", saying=["units", "--task classification"])


@pytest.mark.parametrize("row", ["mon,12,9,20", "mon,warm,cool,hot"])
def test_someone_elses_table_with_our_titles_is_not_replaced(cli, braking, row):
    Path("forecast.csv").write_text(f"day,predicted,low,high\n{row}\n")
    cli.refuses("recall w.npz cue.csv -o forecast.csv", saying="--force")
    assert row in Path("forecast.csv").read_text()


def test_a_table_with_very_narrow_ranges_is_still_known_as_ours(cli):
    rows, numbers = line(50)
    perceptron.save(perceptron.store(rows, numbers), "w.npz")
    np.save("x.npy", rows)
    for _ in range(2):
        cli("recall w.npz x.npy --explain -o answers.csv")
    assert len(Path("answers.csv").read_text().splitlines()) == 51


def save_prices(*last_lines):
    lines = [f"{area},{2500 * area}" for area in range(50, 150, 5)]
    Path("prices.csv").write_text("\n".join(["area,price", *lines, *last_lines]))


def test_people_are_shown_prices_without_exponents(cli):
    save_prices()
    assert "error 62,500 by" in cli("store prices.csv --label price -o w.npz").out
    assert "e+" not in cli("evaluate w.npz prices.csv").out
    assert "prices.csv:1  125,000  likely" in on_terminal("perceptron recall w.npz prices.csv")


@pytest.mark.parametrize(("last", "is_noted"), [(4_875_000, True), (4_000_000, False)])
def test_a_row_of_totals_is_pointed_out(cli, last, is_noted):
    save_prices(f",{last}")
    notes = cli("store prices.csv --label price -o w.npz").err
    assert ("price in prices.csv:21 is the sum" in notes) == is_noted
