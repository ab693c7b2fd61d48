"""Data sets and spreadsheets as they are shared, and answers put back into them."""

import csv
import datetime
import os
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from material import FRUIT, folder, photo, save

import perceptron_cli as perceptron
from perceptron_cli.read.tables import dates
from perceptron_cli.read.tables.dates import NO_DATE
from perceptron_cli.read.tables.numbers import number

ROWS = [line.split(",") for line in FRUIT.splitlines()]


def write(name, rows, separator=",", encoding="utf-8"):
    Path(name).write_text("".join(separator.join(map(str, row)) + "\n" for row in rows), encoding)
    return name


def read(name, delimiter=","):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


@pytest.fixture
def expected(cli):
    cli("store samples/fruit.csv -o w.npz --hidden none")
    return cli.scores("samples/fruit.csv")


@pytest.mark.parametrize(
    "parts",
    [("train", "test"), ("Training", "val_images"), ("seg_train", "seg_test"), ("training_set",)],
)
def test_a_data_set_in_parts_is_refused_with_the_part_to_give(cli, parts):
    for part, count in zip(parts, (2, 1), strict=False):
        folder(f"data/{part}", [f"{name}/{n}.png" for name in "ab" for n in range(count)])
    cli.refuses("store data -o w.npz", saying=f"data/{parts[0]}.")


@pytest.mark.parametrize(
    "folders",
    [
        ["cat/2023", "cat/2024", "fox/2023"],
        ["cat/2023", "cat/2024", "fox/2023", "fox/2024"],
        ["freight_train", "steam_train"],
        ["negative test", "positive test"],
        ["bus/2023", "train/2023", "train/2024"],
    ],
)
def test_the_top_folders_are_the_names(folders):
    folder("album", [f"{place}/{n}.png" for place in folders for n in range(2)])
    names = sorted({place.partition("/")[0] for place in folders})
    assert list(perceptron.store("album", hidden="none").names) == names


def test_folders_within_a_name_are_still_that_name(cli):
    folder("album", ["ada/home/1.png", "ada/work/2.png", "bob/1.png", "bob/home/2.png"])
    assert cli.json("store album -o w.npz")[0]["names"] == 2


def test_counted_names_in_a_flat_folder_are_examples(cli):
    folder("flat", ["box.1.png", "box.2.png", "ring_1.png", "Ring (2).png"])
    result = cli("store flat -o w.npz --json")
    assert (result.records[0]["names"], "--pair order" in result.err) == (2, True)
    assert cli.json("evaluate w.npz flat")[0]["accuracy"] == 1
    folder("more", ["box.3.png"], seed=9)
    assert cli.json("add w.npz more")[0]["examples"] == 5
    assert cli.json("store flat -o w.npz --pair order")[0]["names"] == 4
    assert cli.json("store flat flat -o w.npz")[0]["job"] == "pairs"


@pytest.mark.parametrize(
    ("stems", "noted"),
    [("face1 face2 face3", False), ("IMG_1 IMG_2 DSC_1 DSC_2", False), ("ada1 ada2 bob", True)],
)
def test_other_numbered_files_stay_a_memory(cli, stems, noted):
    folder("flat", [f"{stem}.png" for stem in stems.split()])
    result = cli("store flat -o w.npz --json")
    assert (result.records[0]["job"], "sub-folder" in result.err) == ("pairs", noted)


@pytest.mark.parametrize("header", [[], [["file", "label"]]])
@pytest.mark.parametrize("form", ["{}.png", "p{}", "pictures\\{}.png"])
def test_a_table_labels_pictures(cli, header, form):
    stems = [f"p{n}" if form == "p{}" else n for n in range(6)]
    folder("pictures", [f"{stem}.png" for stem in stems])
    table = write(
        "pictures/labels.csv", [*header, *([form.format(n), "ab"[n % 2]] for n in range(6))]
    )
    assert "give it as TARGETS" in cli("store pictures -o w.npz").err
    note = cli("recall w.npz pictures").err
    assert "Skipped 1 file" in note
    assert "TARGETS" not in note
    (record,) = cli.json("store pictures", table, "-o w.npz")
    assert (record["examples"], record["names"]) == (6, 2)
    assert cli.json("evaluate w.npz pictures", table)[0]["accuracy"] == 1
    Path(f"pictures/{stems[3]}.png").unlink()
    cli.refuses("store pictures", table, "-o w.npz", saying="missing from pictures")


def test_a_file_that_is_no_table_is_told_what_it_is(cli, expected):
    with zipfile.ZipFile("pictures.zip", "w") as archive:
        archive.write("samples/face.png")
    cli.refuses("store pictures.zip -o x.npz", saying=["ZIP", "Unpack"])
    cli.refuses("store w.npz -o x.npz", saying=".npz archive")
    cli.refuses("recall w.npz samples/face.png", saying="is a picture")


def test_a_workbook_gives_what_its_csv_does(cli, expected):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["nothing here"])
    sheet = book.create_sheet("Fruit")
    for row in [["Harvest"], [], ROWS[0], *([*map(float, row[:3]), *row[3:]] for row in ROWS[1:])]:
        sheet.append(row)
    book.save("a.xlsx")
    assert "--sheet" in cli("store a.xlsx -o x.npz", code=2).err
    cli.refuses("store a.xlsx -o x.npz --sheet Veg", saying="Notes, Fruit")
    cli("store a.xlsx -o w.npz --hidden none --sheet fruit")
    assert cli.scores("a.xlsx --sheet Fruit -o out.csv") == expected
    assert [row[:1] + row[5:6] for row in read("out.csv")[:4]] == [
        ["Harvest", ""],
        ["", ""],
        ["weight_g", "predicted"],
        [ROWS[1][0].removesuffix(".0"), "apple"],
    ]


def test_an_old_encoding_is_an_option(cli):
    write(
        "a.csv", [[cell.replace("plum", "plüm") for cell in row] for row in ROWS], encoding="cp1252"
    )
    cli("store a.csv -o w.npz --encoding cp1252")
    assert "plüm" in cli.names("w.npz a.csv --encoding cp1252 -o out.csv")
    assert read("out.csv")[3][4:6] == ["plüm"] * 2
    cli.refuses("store a.csv -o w.npz --encoding klingon", saying="not known")


def test_libsvm_rows_are_read_and_absent_values_are_zero(cli):
    write(
        "a.svm",
        [["+1", f"1:{5 + n / 9}", "3:2"] if n % 2 else ["-1", f"2:{n}"] for n in range(20)],
        " ",
    )
    assert cli.json("store a.svm -o w.npz")[0]["input_shape"] == [3]
    assert cli.names("w.npz", write("b.svm", [["0", "2:4.0"]], " ")) == ["-1"]
    cli.refuses(
        "store", write("c.svm", [["1", "999999:1.0"]] * 2, " "), "-o w.npz", saying="limit is"
    )


@pytest.mark.parametrize("first", [0, 1])
def test_labels_come_in_a_second_file(cli, expected, first):
    files = (
        write("x.csv", [row[:4] for row in ROWS]),
        write("y.csv", [row[4:] for row in ROWS[first:]]),
    )
    cli("store", *files, "-o w.npz --hidden none")
    assert cli.scores("x.csv") == expected
    assert cli.json("evaluate w.npz", *files)[0]["examples"] == 120
    write("y.csv", [row[4:] for row in ROWS[9:]])
    cli.refuses("store", *files, "-o w.npz", saying=["120", "labels"])


def test_two_tables_of_numbers_are_pairs(cli):
    X, Z = np.random.default_rng(0).normal(size=(2, 3, 5)).round(3)
    assert cli.json("store", write("x.csv", X), write("z.csv", Z), "-o w.npz")[0]["job"] == "pairs"
    assert cli.names("w.npz x.csv -o r.npy") == ["1", "2", "3"]
    np.testing.assert_allclose(np.load("r.npy"), Z, atol=1e-9)


def test_rows_of_pixels_become_pictures(cli):
    pictures, titles = (
        [photo(n % 3, 12, 12) + n for n in range(18)],
        [f"pixel{n}" for n in range(144)],
    )
    write("a.csv", [["label", *titles], *([n % 3, *p.ravel()] for n, p in enumerate(pictures))])
    assert "--size 12x12" in cli("store a.csv -o w.npz").err
    assert cli.json("store a.csv -o w.npz --size 12x12")[0]["input_shape"] == [12, 12]
    cues = write("b.csv", [titles, pictures[1].ravel()]), save("c.png", pictures[2])
    assert cli.names("w.npz", *cues) == ["1", "2"]
    assert cli.json("evaluate w.npz a.csv")[0]["accuracy"] == 1
    cli.refuses("store a.csv -o w.npz --size 10x10", saying="not 10x10 pixels")


def test_a_table_as_pandas_writes_it(cli):
    rows = [[n, *row[:3], float(row[4] == "plum")] for n, row in enumerate(ROWS[1:61])]
    (record,) = cli.json("store", write("a.csv", [["", 0, 1, 2, 3], *rows]), "-o w.npz")
    assert (record["examples"], record["input_shape"]) == (60, [3])
    assert cli.names("w.npz", write("b.csv", [["", 0, 1, 2], *(row[:4] for row in rows[1:3])])) == [
        "0",
        "1",
    ]


def test_a_cell_may_hold_lines_and_commas(cli):
    note = '"Tall\nred, ripe, ""sweet"", big, soft, and more"'
    write("a.csv", [[*row[:4], note if n == 7 else "note", row[4]] for n, row in enumerate(ROWS)])
    assert cli.json("store a.csv -o w.npz")[0]["examples"] == 120


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("($19.60)", -19.6),
        ("$(1,200.00)", -1200),
        ("-£5", -5),
        ("12.50-", -12.5),
        ("$ -", 0),
        ("₹12,34,567.5", 1234567.5),
        ("CHF 1'200", 1200),
        ("3\u202f000 zł", 3000),
        ("(5", None),
        ("--5", None),
    ],
)
def test_money_is_a_number(text, value):
    assert number(text, ".") == value


def test_an_odd_cell_is_named_and_its_column_can_be_ignored(cli):
    write(
        "a.csv",
        [ROWS[0], *([f"{'$€'[n == 5]}{row[0]}", *row[1:]] for n, row in enumerate(ROWS[1:]))],
    )
    cli.refuses("store a.csv -o w.npz", saying=["row 6, weight_g", "currency", "--ignore"])
    assert cli.json("store a.csv -o w.npz --ignore weight_g --ignore 4")[0]["input_shape"] == [2]
    assert len(cli.names("w.npz a.csv")) == 120


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d %b %Y",
        '"%B %d, %Y"',
        "%Y-%m-%dT%H:%M:%SZ",
    ],
)
def test_dates_are_numbers(cli, form):
    days = [datetime.datetime(2023, 1, 1) + datetime.timedelta(7 * n) for n in range(80)]
    write("a.csv", [["day", "y"], *([day.strftime(form), day.year] for day in days)])
    assert cli.json("store a.csv -o w.npz --label y")[0]["held_out_accuracy"] > 0.95
    cue = [["day"], *([datetime.datetime(year, 6, 2).strftime(form)] for year in (2023, 2024))]
    assert cli.names("w.npz", write("b.csv", cue)) == ["2023", "2024"]


def test_a_date_in_doubt_is_refused(cli):
    readings = partial(dates.readings, first_year=1969)
    assert readings("2 Jan 1970 6:00 PM")[2] == readings("1970-01-02T19:00+01:00")[1] == 1.75
    assert readings("2/1/70") == [NO_DATE, 1, 31]
    assert readings("13/1/70") == readings("13.1.1970") == [NO_DATE, 12, NO_DATE]
    write("a.csv", [["day", "y"], *([f"{n}/{13 - n}/2024", "ab"[n % 2]] for n in range(1, 12))])
    cli.refuses("store a.csv -o w.npz", saying=["1/12/2024", "2024-01-31"])


@pytest.mark.parametrize(("others", "names"), [(["EU", "AS"], 3), (["yes", "no"], 2)])
def test_na_is_a_name_among_codes(cli, others, names):
    write("a.csv", [["x", "y"], *([n % 3 + n / 99, [*others, "NA"][n % 3]] for n in range(30))])
    assert cli.json("store a.csv -o w.npz")[0]["names"] == names


@pytest.mark.parametrize("separator", ",;")
def test_answers_stand_beside_the_users_own_cells(cli, expected, separator):
    rows = [
        ["zip", *ROWS[0]],
        ["007", *ROWS[1]],
        [],
        ["=1+1", *ROWS[2]],
        [""] * 6,
        [" 1.50", *ROWS[3]],
    ]
    for _ in range(2):
        cli("recall w.npz", write("a.csv", rows, separator), "-o out.csv")
    table = read("out.csv", separator)
    assert [row[:6] for row in table] == [row or [""] * 6 for row in rows]
    assert [row[6] for row in table] == ["predicted", "apple", "", "lemon", "", "plum"]
    assert float(table[1][7]) > 0.5
    cli.refuses("recall w.npz samples/fruit.csv -o a.csv", saying="--force")
    cli.refuses("recall w.npz a.csv -o a.csv --force", saying="one of the inputs")
    cli("recall w.npz out.csv -o again.csv")
    assert read("again.csv", separator)[0][-2:] == ["predicted_2", "probability_2"]


def test_a_name_is_never_a_formula_and_a_bad_cue_has_its_line(cli):
    folder("faces", ["=cmd().png", "-1.png"])
    cli("store faces -o w.npz")
    records = cli.json("recall w.npz faces gone.png -o out.csv", code=2)
    assert records[-1] == {"cue": "gone.png", "error": "gone.png does not exist."}
    assert [row[2] for row in read("out.csv")] == ["predicted", "-1", "'=cmd()", ""]


def test_sorting_keeps_every_picture_inside_the_folder_and_can_be_run_twice(cli):
    names = ["../x", "a/b", "unknown", ".."]
    folder("pictures", [f"{n}.png" for n in range(4)])
    cli(
        "store pictures",
        write("y.csv", [[f"{n}.png", name] for n, name in enumerate(names)]),
        "-o w.npz",
    )
    for place in ("one", "two"):
        save(f"pictures/{place}/IMG_1.png", photo(20 + len(os.listdir("pictures"))))
    before = set(os.listdir())
    for _ in range(2):
        cli("recall w.npz pictures --sort-into sorted", code=1)
        copies = sorted(Path("sorted").glob("*/*"))
        assert sorted(map(Path.read_bytes, copies)) == sorted(
            map(Path.read_bytes, Path("pictures").rglob("*.png"))
        )
    assert set(os.listdir()) - before == {"sorted"}
    assert sorted(os.listdir("sorted/unknown")) == ["IMG_1-2.png", "IMG_1.png"]


def test_evaluate_ranks_the_columns(cli):
    rng = np.random.default_rng(0)
    rows = [
        [*rng.normal(size=2).round(2), n % 2 + rng.normal() / 9, "ab"[n % 2]] for n in range(80)
    ]
    cli("store", write("a.csv", [["noise", "more", "sign", "y"], *rows]), "-o w.npz")
    first, *others = cli.json("evaluate w.npz a.csv --plot a.svg")[0]["importance"]
    assert (first["column"], first["drop"]) == ("sign", pytest.approx(0.5, abs=0.1))
    assert max(one["drop"] for one in others) < 0.05
    cli("recall w.npz a.csv --plot b.svg")
    assert all("noise" in Path(plot).read_text() for plot in ("a.svg", "b.svg"))


def test_times_are_numbers_and_a_row_of_totals_is_left_out(cli):
    rows = [[f"{n // 4}:{n % 4 * 15:02}", n % 7, "ab"[n > 40]] for n in range(80)]
    result = cli(
        "store", write("a.csv", [["at", "x", "y"], *rows, ["Total", "all", ""]]), "-o w.npz --json"
    )
    assert (result.records[0]["held_out_accuracy"] > 0.95, "no label: 81" in result.err) == (
        True,
        True,
    )


def test_a_long_column_of_money_on_every_other_row_is_numbers():
    rng = np.random.default_rng(0)
    prices, ratios = rng.permutation(12_000) + 1000, rng.normal(size=12_000)
    lines = ["price;ratio;kind"]
    for row, (price, ratio) in enumerate(zip(prices, ratios, strict=True)):
        money = f"{price:_},50 €".replace("_", ".") if row % 2 else ""
        lines.append(f"{money};{f'{ratio:.4f}'.replace('.', ',')};{'ab'[int(price > 7000)]}")
    Path("sales.csv").write_text("\n".join(lines), "utf-8")
    values = perceptron.store("sales.csv", hidden="none").data.values
    np.testing.assert_array_equal(values[1::2, 0], prices[1::2] + 0.5)
    np.testing.assert_allclose(values[:, 1], ratios, atol=1e-4)


@pytest.mark.parametrize("count", [1, 3, 20])
def test_row_numbers_in_front_of_a_cue_without_a_header_are_refused(cli, count):
    rows = [[n % 5, round(n / 7 + 0.01, 2), "ab"[n > 9]] for n in range(20)]
    cli("store -o w.npz", write("a.csv", rows))
    assert cli.names("w.npz", write("b.csv", rows[:count])) == [row[2] for row in rows[:count]]
    write("c.csv", [[n, *row[:2]] for n, row in enumerate(rows[:count], 1)])
    cli.refuses("recall w.npz c.csv", saying="looks like row numbers")
    np.savetxt("d.txt", [[*row[:2], 2021.5 + (row[2] == "b") / 2] for row in rows])
    cli("store d.txt --label 3 -o d.npz")
    Path("e.txt").write_text("".join(Path("d.txt").read_text().splitlines(True)[:count]))
    assert len(cli.names("d.npz e.txt")) == count


@pytest.mark.parametrize(("separator", "decimal"), [",.", ";,"])
def test_row_numbers_give_nothing_away_from_any_column(cli, separator, decimal):
    noise = np.random.default_rng(0).normal(size=100).round(3)
    rows = [[str(x).replace(".", decimal), 1000 + n, "ab"[n // 50]] for n, x in enumerate(noise)]
    result = cli("store -o w.npz --json", write("a.csv", [["q", "ref", "y"], *rows], separator))
    assert "ref (it numbers the rows)" in result.err
    assert result.records[0]["held_out_accuracy"] < 0.7


def test_true_and_false_are_one_and_zero(cli):
    rows = [[a, b, "yes" if a and b else "no"] for a in (0, 1) for b in (0, 1)]
    words = [["TRUE" if a else "FALSE", bool(b), y] for a, b, y in rows]
    digits, truths = (write(f"{n}.csv", [["a", "b", "y"], *x]) for n, x in enumerate((rows, words)))
    assert cli.json("trace", truths) == cli.json("trace", digits)
    cli("store -o w.npz", truths)
    assert cli.scores(digits) == cli.scores(truths)


def test_a_duration_may_pass_a_day(cli):
    book, hours = openpyxl.Workbook(), range(3, 130, 7)
    for row in [["took", "y"], *([datetime.timedelta(hours=h), "ab"[h > 60]] for h in hours)]:
        book.active.append(row)
    book.save("a.xlsx")
    write("a.csv", [["took", "y"], *([f"{h}:00:00", "ab"[h > 60]] for h in hours)])
    for table in ("a.xlsx", "a.csv"):
        np.testing.assert_allclose(perceptron.store(table).data.values[:, 0] * 24, hours)
