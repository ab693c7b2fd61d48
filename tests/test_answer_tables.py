"""Answers that people can act on: reasons, probabilities, workbooks and standard output."""

import csv
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import perceptron_cli as perceptron

CUE = "samples/new-fruit.csv"


@pytest.fixture(autouse=True)
def _fruit(cli):
    cli("store samples/fruit.csv -o w.npz")


def test_a_linear_models_reasons_are_its_weights_times_its_inputs():
    rows = np.random.default_rng(0).normal(size=(100, 3))
    model = perceptron.store(rows, rows @ [2, -1, 0] + 0.5, hidden="none")
    (answer,) = perceptron.recall(model, [[1, 3, 5]], explain=True)
    assert [(own.column, own.value) for own in answer.because] == [("1", 3), ("0", 1), ("2", 5)]
    expected = ((np.array([1, 3, 5]) - rows.mean(axis=0)) * [2, -1, 0])[[1, 0, 2]]
    assert [own.effect for own in answer.because] == pytest.approx(expected, abs=1e-3)
    assert model.weights.shape == (1, 3)


def test_the_column_that_decides_a_row_comes_first(cli):
    rng = np.random.default_rng(0)
    lines = [f"{rng.normal():.2f},{sky},{sky == 'grey'}" for sky in ["grey", "blue", "red"] * 20]
    Path("t.csv").write_text("\n".join(["noise,sky,rain", *lines]))
    Path("cue.csv").write_text("noise,sky\n2.5,grey\n")
    cli("store t.csv -o w.npz")
    first, second = cli.json("recall w.npz cue.csv --explain")[0]["because"]
    assert (first["column"], first["value"], second["value"]) == ("sky", "grey", 2.5)
    assert first["effect"] > 5 * abs(second["effect"])
    assert "\tsky grey (+" in cli("recall w.npz cue.csv --explain --plot p.svg").out
    assert "sky grey" in Path("p.svg").read_text()


def test_options_add_columns_and_the_table_is_still_known_as_ours(cli):
    for _ in range(2):
        cli("recall w.npz", CUE, "--top 2 --probabilities --explain -o a.csv")
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    for row in rows:
        chances = {name: float(row[f"probability_{name}"]) for name in ("apple", "lemon", "plum")}
        assert sum(chances.values()) == pytest.approx(1, abs=1e-3)
        assert chances[row["predicted"]] == float(row["probability"])
        assert chances[row["top_2"]] == float(row["top_2_probability"])
        assert row["because"]
    assert len(rows) == 6


def test_standard_output_gets_the_same_table_alone(cli):
    cli("recall w.npz", CUE, "-o a.csv")
    assert cli("recall w.npz", CUE, "-o -").out == Path("a.csv").read_text()
    cli.refuses("recall w.npz", CUE, "-o - --json", saying="leave out --json")
    cli.refuses("recall w.npz", CUE, "--probabilities", saying="-o answers.csv")


def test_a_workbook_has_numbers_as_numbers_and_text_as_text(cli):
    Path("cue.csv").write_text(
        "code,note,weight_g,width_mm,height_mm,skin\n007,=1+1,170.5,76,70,red\n"
    )
    for _ in range(2):
        cli("recall w.npz cue.csv -o a.xlsx")
    workbook = openpyxl.load_workbook("a.xlsx")
    header, row = workbook.active.rows
    assert [cell.value for cell in header[-2:]] == ["predicted", "probability"]
    assert [cell.value for cell in row[:-1]] == ["007", "=1+1", 170.5, 76, 70, "red", "apple"]
    assert (row[1].data_type, row[-1].data_type) == ("s", "n")
    workbook.save("a.xlsx")  # Once the user has saved it, it is theirs.
    cli.refuses("recall w.npz cue.csv -o a.xlsx", saying="--force")
