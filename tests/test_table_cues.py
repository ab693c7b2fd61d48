"""A table of cues is read as the stored table was, or is refused with the cause."""

from pathlib import Path

import numpy as np
import pandas
import pytest
from material import save_table

import perceptron_cli as perceptron

STORE = "-o w.npz --hidden none"


def store_levels(cli, low, high, options="", delimiter=";"):
    """Store a model that calls each of these cells "low" or "high"."""
    rows = [[cell, "low"] for cell in low] + [[cell, "high"] for cell in high]
    cli("store", save_table("a.csv", "level kind", rows * 3, delimiter), STORE, options)


def cue(*cells, delimiter=";"):
    return save_table("cue.csv", "level note", [[cell, "x"] for cell in cells], delimiter)


# Decimal marks


@pytest.fixture
def decimal_commas(cli):
    store_levels(cli, ["7,12", "8,5", "11,65"], ["20,25", "22,5", "27,75"])


@pytest.mark.usefixtures("decimal_commas")
def test_a_point_in_a_cue_for_decimal_commas_is_read_rightly_or_refused(cli):
    assert cli.names("w.npz", cue("9,125", "24,125")) == ["low", "high"]
    assert cli.names("w.npz", cue("9.125", "24.5")) == ["low", "high"]
    assert cli.names("w.npz", cue("9.125", delimiter=",")) == ["low"]
    cli.refuses("recall w.npz", cue("9.125"), saying=["row 1", "level", "9.125", "--decimal"])
    assert cli.names("w.npz cue.csv --decimal point") == ["low"]


@pytest.mark.usefixtures("decimal_commas")
@pytest.mark.parametrize(
    "row",
    [
        {"level": 9.125},
        pandas.Series({"level": 9.125, "note": "x"}),
        pandas.DataFrame({"level": [9.125]}),
        pandas.DataFrame({"level": [9.125, "24,5"]}),
        [[9.125]],
    ],
    ids=["dictionary", "series", "frame", "frame with text", "list"],
)
def test_a_python_number_is_never_parsed_as_text(row):
    assert perceptron.recall(perceptron.load("w.npz"), row)[0].name == "low"


def test_a_comma_that_could_mark_thousands_or_decimals_needs_the_option(cli):
    low, high = ["950", "1,381", "1,258"], ["4,500", "3,485", "4,100"]
    save_table("a.csv", "level kind", zip(low + high, "aaabbb", strict=True), ";")
    for command in ("store", "train"):
        cli.refuses(command, "a.csv", STORE, saying=["row 2", "1,381", "--decimal point"])
    store_levels(cli, low, high, "--decimal point")
    assert cli.names("w.npz", cue(4500, 1500, "4,200")) == ["high", "low", "high"]
    assert cli.json("evaluate w.npz a.csv")[0]["accuracy"] == 1
    store_levels(cli, low, high, "--decimal comma")
    assert "from 1.258 to 950" in cli("inspect w.npz").out


@pytest.mark.parametrize("command", ["recall w.npz", "evaluate w.npz"])
def test_decimal_settles_the_mark_of_a_table_for_a_model(cli, command):
    store_levels(cli, [2, 3, 4], [2000, 3000, 4000])
    save_table("b.csv", "level kind", [["3,125", "low"]], ";")
    cli.refuses(command, "b.csv", saying="--decimal")
    for mark, level in (("comma", "3.125"), ("point", "3125")):
        save_table("c.csv", "level kind", [[level, "low"]])
        given = cli(command, "b.csv --decimal", mark, code=None).out
        assert given.replace("b.csv", "c.csv") == cli(command, "c.csv", code=None).out


def test_a_column_that_shows_its_own_mark_keeps_it(cli):
    store_levels(cli, ["1,5"], ["2,250"], "--decimal point")
    assert "from 1.5 to 2.25" in cli("inspect w.npz").out


def test_decimal_is_a_point_or_a_comma_and_is_for_tables(cli):
    cli.refuses("store samples/fruit.csv --decimal dot", STORE, saying=["point", "comma"])
    cli.refuses("store samples/faces samples/names --decimal comma", STORE, saying="for tables")


# Titles


def test_an_exact_title_comes_before_one_in_another_letter_case(cli):
    radii = np.random.default_rng(0).uniform(1, 9, (40, 2)).round(2).tolist()
    rows = [[r, big_r, "thick" if big_r > r else "thin"] for r, big_r in radii]
    cli("store", save_table("a.csv", "r R wall", rows), STORE)
    swapped = save_table("b.csv", "R r", [row[1::-1] for row in rows])
    assert cli.scores(swapped) == cli.scores("a.csv")
    cli.refuses("recall w.npz", save_table("c.csv", "r wall", [[1, "thin"]]), saying="named R")


@pytest.mark.parametrize("remark", ["weighed twice", "12.5", "2024-01-31"])
def test_a_cue_need_not_have_a_column_that_held_one_remark(cli, remark):
    rows = [[n + 0.5, remark if n == 3 else "", "ab"[n > 9]] for n in range(20)]
    cli("store", save_table("a.csv", "level remark kind", rows), STORE)
    assert cli.names("w.npz", cue(1.5, 18.5)) == ["a", "b"]


# Units


@pytest.mark.parametrize(
    ("low", "high", "other_unit"),
    [([3100, 3400, 3700], [5200, 5600, 5900], 5.216), (["3%", "5%"], ["15%", "18.6%"], 4.8)],
    ids=["kilograms for grams", "no percent sign"],
)
def test_a_cue_in_another_unit_is_refused_unless_a_guess_is_wanted(cli, low, high, other_unit):
    store_levels(cli, low, high)
    cue(other_unit, delimiter=",")
    cli.refuses("recall w.npz cue.csv", saying=["level", "scale", "--guess"])
    assert len(cli.names("w.npz cue.csv --guess")) == 1


def test_a_value_within_the_stored_range_is_never_refused(cli):
    store_levels(cli, [15.7, 32.5], [40_000, 90_000, 500_000, 3_000_000, 5_000_000])
    assert cli.names("w.npz", cue(15.7, 32.5)) == ["low", "low"]
    for mass in (20, 500, 5_000_000):
        assert cli("recall w.npz", cue(mass), code=None).code != 2


# Dates


def test_a_year_of_two_digits_lies_near_the_stored_years(cli):
    store_levels(cli, ["11/13/1945", "12/07/1955"], ["07/31/1985", "01/20/1999"])
    full = cli.scores(cue("03/25/1950", "12/25/1990"))
    assert cli.scores(cue("03/25/50", "12/25/90")) == full
    assert [name for name, _ in full] == ["low", "high"]


def test_a_cue_has_its_day_and_month_in_the_stored_order(cli):
    store_levels(cli, ["13/01/2024", "20/02/2024"], ["25/10/2024", "30/11/2024"])
    assert cli.names("w.npz", cue("11/02/2024", "02/11/2024")) == ["low", "high"]


@pytest.mark.parametrize(
    ("cells", "cause"), [(("5%", "7%", "6"), "has a %"), (("1:23.45", "1:22.9", "1:24"), "minutes")]
)
def test_a_column_with_two_ways_of_writing_its_unit_is_refused(cli, cells, cause):
    rows = [f"{cell},{'ab'[row % 2]}" for row, cell in enumerate(cells * 2)]
    Path("t.csv").write_text("\n".join(["x,y", *rows]))
    cli.refuses("store t.csv --label y -o w.npz", saying=cause)


def test_an_empty_last_column_cannot_shift_a_cue_without_a_header(cli):
    Path("t.csv").write_text("".join(f"{n % 2},{n % 7},{n % 2 + n / 99}\n" for n in range(20)))
    cli("store t.csv --label 1 -o w.npz")
    Path("cue.csv").write_text("3,1.1,\n")
    cli.refuses("recall w.npz cue.csv", saying="last column of cue.csv is empty")


@pytest.mark.parametrize("labels", [["kind", *"ab" * 4, "a"], [*"01" * 5, "0"]])
def test_labels_that_are_a_row_short_or_long_are_refused(cli, labels):
    Path("x.csv").write_text("".join(f"{n % 3},{n / 7}\n" for n in range(10)))
    Path("y.csv").write_text("\n".join(labels))
    cli.refuses("store x.csv y.csv -o w.npz", saying="10 rows")
