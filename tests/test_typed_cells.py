"""Workbooks and data frames, whose cells have types of their own."""

import datetime as dt

import numpy as np
import openpyxl
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from material import save_table
from openpyxl.chart import BarChart, Reference
from test_workbooks import examples, save_ods, save_workbook

import perceptron_cli as perceptron

STORE = "-o w.npz --hidden none"


def scores(model, cues):
    answers = perceptron.recall(model, cues, guess=True)
    return [(answer.name, pytest.approx(answer.score, abs=1e-4)) for answer in answers]


def names(model, cues):
    return [answer.name for answer in perceptron.recall(model, cues)]


def types(model):
    return {column["name"]: column["type"] for column in model.columns}


def sheet_rows(name):
    return [list(row) for row in openpyxl.load_workbook(name).active.values]


CELLS = {
    "mass": st.integers(-99_999, 99_999).map(lambda thousandths: thousandths / 1000),
    "count": st.integers(0, 5000),
    "skin": st.sampled_from(["red", "green", "dark blue"]),
    "hobbies": st.sets(st.sampled_from(["darts", "golf", "judo"]), min_size=1).map(
        lambda choices: ";".join(sorted(choices))
    ),
    "day": st.dates(dt.date(1950, 1, 1), dt.date(2040, 1, 1)),
    "moment": st.integers(0, 10**8).map(lambda n: dt.datetime(2020, 1, 1) + dt.timedelta(0, n)),
    "lap": st.integers(0, 800_000).map(lambda quarters: dt.timedelta(seconds=quarters / 4)),
    "paid": st.booleans(),
}
ROW = st.tuples(*(cells | st.none() for cells in CELLS.values()))


@settings(max_examples=15)
@given(st.lists(ROW, min_size=12, max_size=16))
def test_a_csv_file_a_workbook_and_a_frame_of_one_table_give_the_same_answers(cells):
    header = [*CELLS, "size", "kind"]
    rows = [[*row, n * n + 0.5, "ab"[n % 2]] for n, row in enumerate(cells)]
    save_table("a.csv", " ".join(header), rows)
    save_workbook([header, *rows])
    forms = ["a.csv", "a.xlsx", pandas.DataFrame(rows, columns=header)]
    models = [perceptron.store(form, hidden="none", ridge=0.1) for form in forms]
    expected = scores(models[0], "a.csv")
    for model in models:
        assert types(model) == types(models[0])
        for form in forms:
            answers = perceptron.recall(model, form, guess=True)
            # With two names, a tie may fall either way, but its score is the same.
            assert [answer.score for answer in answers] == [score for _, score in expected]


# Workbooks


@pytest.mark.parametrize(
    "lap",
    [
        lambda hundredths: dt.timedelta(seconds=10, milliseconds=10 * hundredths),
        lambda hundredths: dt.time(0, 0, 10, 10_000 * hundredths),
    ],
    ids=["durations", "times"],
)
def test_fractions_of_a_second_are_kept(cli, lap):
    fast, slow = range(5, 15), range(30, 40)
    rows = [[lap(n), "fast" if n in fast else "slow"] for n in (*fast, *slow)]
    save_workbook([["lap", "kind"], *rows])
    assert "from 0:00:10.05 to 0:00:10.39" in cli("store a.xlsx", STORE).out
    assert cli.json("evaluate w.npz a.xlsx")[0]["accuracy"] == 1


def test_a_chart_before_the_first_sheet_is_passed_over(cli):
    book = save_workbook(examples())
    chart = BarChart()
    chart.add_data(Reference(book.active, 1, 2, 1, 21))
    book.create_chartsheet("Chart", 0).add_chart(chart)
    book.save("a.xlsx")
    assert cli.json("store a.xlsx", STORE)[0]["examples"] == 20


def test_a_merged_label_is_that_of_each_of_its_rows(cli):
    book = save_workbook([["Finds"], *examples()])
    for cells in ("A1:B1", "B3:B12", "B13:B22"):
        book.active.merge_cells(cells)
    book.save("a.xlsx")
    assert cli.json("store a.xlsx", STORE)[0]["examples"] == 20
    assert cli.names("w.npz a.xlsx --guess") == ["a"] * 10 + ["b"] * 10


def test_a_merged_label_in_an_ods_file_is_that_of_each_of_its_rows(cli):
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'
    merged = (
        '<table:table-cell table:number-rows-spanned="10" table:number-columns-spanned="1" '
        'office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    )
    header, *rows = examples()
    body = ""
    for at, (x, kind) in enumerate(rows):
        label = "<table:covered-table-cell/>" if at % 10 else merged.format(kind)
        body += f"<table:table-row>{number.format(x)}{label}</table:table-row>"
    save_ods([header], body)
    assert cli.json("store a.ods", STORE)[0]["examples"] == 20
    assert cli.names("w.npz a.ods --guess") == ["a"] * 10 + ["b"] * 10


def test_an_error_is_a_gap_and_stays_in_the_answers(cli):
    book = save_workbook(examples())
    book.active["A3"] = "#DIV/0!"
    book.save("a.xlsx")
    assert "1 missing value" in cli("store a.xlsx", STORE).err
    cli("recall w.npz a.xlsx -o out.xlsx --guess")
    assert [row[:2] for row in sheet_rows("out.xlsx")] == sheet_rows("a.xlsx")


def test_a_table_that_starts_at_c3_stays_there_in_the_answers(cli):
    save_workbook([[], [], *([None, None, *row] for row in examples())])
    cli("store a.xlsx", STORE)
    cli("recall w.npz a.xlsx -o out.xlsx --guess")
    rows = sheet_rows("out.xlsx")
    assert [row[:4] for row in rows] == sheet_rows("a.xlsx")
    assert [row[4] for row in rows] == [None, None, "predicted", *"a" * 10, *"b" * 10]


@pytest.mark.parametrize(
    "cell",
    [
        dt.date(2024, 1, 31),
        dt.datetime(2024, 1, 31, 12, 30, 5),
        dt.time(9, 15, 0, 250_000),
        dt.timedelta(hours=32, seconds=1.5),
        "007",
        "12",
        "2024-01-31",
        "=1+1",
        2.5,
        True,
    ],
    ids=repr,
)
def test_a_cell_keeps_its_type_in_a_workbook_of_answers(cli, cell):
    save_workbook(examples())
    cli("store a.xlsx", STORE)
    save_workbook([["x", "note"], [1.5, cell]], "cue.xlsx")
    cli("recall w.npz cue.xlsx -o out.xlsx")
    before, after = (openpyxl.load_workbook(name).active["B2"] for name in ("cue.xlsx", "out.xlsx"))
    assert (after.value, after.data_type) == (before.value, before.data_type)


# Data frames


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.parametrize("start", [pandas.Timedelta(0), pandas.Timestamp("2024-01-01")], ids=str)
def test_the_unit_of_a_frames_durations_or_dates_changes_nothing(start, unit):
    frame = pandas.DataFrame(
        {
            "wait": start + pandas.to_timedelta(np.arange(20) * 3, "h"),
            "kind": [*"a" * 10, *"b" * 10],
        }
    )
    model = perceptron.store(frame, hidden="none")
    expected = scores(model, frame)
    assert [name for name, _ in expected] == [*frame.kind]
    other = frame.assign(wait=frame.wait.dt.as_unit(unit))
    assert scores(model, other) == expected
    for row in (other.iloc[[15]], other.iloc[15], {"wait": other.wait.to_numpy()[15]}):
        assert scores(model, row) == expected[15:16]


@pytest.mark.parametrize("labels", [None, ["low", "middle", "high"], False])
def test_a_column_from_cut_is_an_input_or_a_label(labels):
    ages = np.random.default_rng(0).uniform(0, 90, 60)
    bands = pandas.cut(ages, [0, 30, 60, 90], labels=labels)
    frame = pandas.DataFrame({"band": bands, "kind": np.where(ages > 60, "old", "young")})
    model = perceptron.store(frame, hidden="none")
    assert names(model, frame) == [*frame.kind]
    assert names(model, frame.iloc[0]) == [frame.kind[0]]
    for model in (
        perceptron.store(pandas.DataFrame({"age": ages, "band": bands}), hidden="none"),
        perceptron.store(pandas.DataFrame({"age": ages}), frame.band, hidden="none"),
    ):
        assert sorted(model.names) == sorted({*map(str, bands)})


def test_a_question_mark_among_floats_is_a_gap_and_a_word_is_refused_by_its_column():
    def frame(cell):
        masses = [cell, *(n + 0.125 for n in range(19))]
        return pandas.DataFrame({"mass": masses, "kind": [*"a" * 10, *"b" * 10]})

    model = perceptron.store(frame("?"), hidden="none")
    with_gap = frame(np.nan)
    assert scores(model, frame("?")) == scores(perceptron.store(with_gap, hidden="none"), with_gap)
    with pytest.raises(perceptron.InputError, match="row 1, mass: 'heavy'"):
        perceptron.store(frame("heavy"))
