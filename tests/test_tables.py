"""Tables as people and spreadsheets save them."""

import gzip
import re
from pathlib import Path

import numpy as np
import pytest
from material import FRUIT

SAMPLES = Path(__file__).parents[1] / "samples"
HEADER, BODY = FRUIT.split("\n", 1)


def columns(text, order):
    return "".join(",".join(line.split(",")[i] for i in order) + "\n" for line in text.splitlines())


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


FORMS = {
    "semicolons": FRUIT.replace(",", ";"),
    "tabs": FRUIT.replace(",", "\t"),
    "decimal commas": FRUIT.replace(",", ";").replace(".", ","),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d)", r'"\1,\2"', FRUIT),
    "bom and crlf": "\ufeff" + FRUIT.replace("\n", "\r\n"),
    "cr": FRUIT.replace("\n", "\r"),
    "blank rows": FRUIT.replace("plum\n", "plum\n\n,,,,\n  \n"),
    "title": f"Fruit, as weighed\n\n{FRUIT}",
    "padded title": f"Harvest 2026,,,,\n,,,,\n{FRUIT}",
    "units row": f"{HEADER}\ng,mm,mm,,\n{BODY}",
    "sep line": "sep=;\n" + FRUIT.replace(",", ";"),
    "spaces": FRUIT.replace(",", ", "),
    "trailing separator": FRUIT.replace("\n", ",\n"),
    "row numbers": "".join(f"{n or ''},{line}\n" for n, line in enumerate(FRUIT.splitlines())),
    "quotes after spaces": FRUIT.replace(",red", ', "red"'),
    "capitals": FRUIT.replace("red", "RED", 5).replace("weight_g", "Weight g"),
    "utf-16": FRUIT.encode("utf-16"),
    "white space": FRUIT.replace(",", "   ").replace("\n", " \n "),
    "types and roles": f"{HEADER}\n{'continuous,' * 3}discrete,discrete\n,,,,class\n{BODY}",
    "money": re.sub(r"(?m)^([\d.]+)", r"₹ \1", FRUIT),
    "comment mark": "# " + FRUIT.replace(",", " "),
    "gzip": gzip.compress(FRUIT.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_model_and_the_same_answers(cli, form):
    write("form.csv", FORMS[form])
    cli("store samples/fruit.csv -o w.npz --hidden none")
    expected = cli.scores("samples/fruit.csv")
    assert cli.scores("form.csv") == expected
    assert cli.json("evaluate w.npz form.csv") == cli.json("evaluate w.npz samples/fruit.csv")
    cli("store form.csv -o w.npz --hidden none")
    assert cli.scores("samples/fruit.csv") == expected


@pytest.mark.parametrize("command", ["store", "train"])
def test_no_header_and_cues_without_the_label(cli, command):
    assert (
        cli.json(command, write("a.csv", columns(BODY, [4, 0, 1, 2, 3])), "--label 1 -o w.npz")[0][
            "examples"
        ]
        == 120
    )
    assert cli.scores(write("b.csv", columns(BODY, range(4)))) == cli.scores("a.csv")
    cli.refuses("recall w.npz", write("c.csv", "1,2\n"), saying="2 columns")


def test_the_label_is_found_by_name_and_a_measurement_is_refused(cli):
    write("a.csv", columns(FRUIT, [0, 3, 4, 1, 2]))
    cli.refuses("store a.csv -o w.npz", saying=["height_mm", "measurement", "--label"])
    cli.refuses("store a.csv -o w.npz --label kind", saying=["kind", "fruit"])
    cli("store a.csv -o w.npz --label Fruit")
    moved = cli.scores("samples/fruit.csv")
    cli("store samples/fruit.csv -o w.npz")
    assert cli.scores("samples/fruit.csv") == moved


def test_cue_columns_are_matched_by_header(cli):
    cli("store samples/fruit.csv -o w.npz")
    assert cli.scores(write("a.csv", columns(FRUIT, [3, 2, 0, 1]))) == cli.scores(
        "samples/fruit.csv"
    )
    cli.refuses("recall w.npz", write("a.csv", columns(FRUIT, [0, 1, 3])), saying="height_mm")
    assert cli.names("w.npz", write("a.csv", "70,49,52,red\n")) == ["plum"]


def test_the_scale_of_a_column_changes_nothing(cli):
    cli("store samples/fruit.csv -o w.npz")
    expected = [score for _, score in cli.scores("samples/fruit.csv")]
    cli("store", write("a.csv", re.sub(r"(?m)^([\d.]+)", r"\1e9", FRUIT)), "-o w.npz")
    np.testing.assert_allclose([score for _, score in cli.scores("a.csv")], expected, atol=1e-3)


def test_gaps_are_filled_and_counted_and_no_row_goes_in_silence(cli):
    write("a.csv", FRUIT + "NA,50,,red,plum\n70,50,50,,plum\n70,50,50,red,\nNA,NA,NA,NA,plum\n")
    result = cli("store a.csv -o w.npz --json")
    assert result.records[0]["examples"] == 123
    assert "has 7 missing values" in result.err
    assert "1 row with no label: 123" in result.err
    assert len(cli.scores("a.csv")) == 124


@pytest.mark.parametrize("header", ["colour,shape,class\n", ""])
def test_a_table_of_text_alone_keeps_every_row(cli, header):
    rows = "red,round,yes\nred,long,no\nblue,round,no\nblue,long,yes\n" * 3
    (record,) = cli.json("store", write("a.csv", header + rows), "-o w.npz")
    assert (record["examples"], record["recalled"]) == (12, 12)


def test_a_header_of_numbers_is_not_a_row(cli):
    assert cli.json("store", write("a.csv", "0,1,2,3,4\n" + BODY), "-o w.npz")[0]["examples"] == 120


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FRUIT + "heavy,1,1,red,plum\n", "row 121, weight_g: 'heavy'"),
        (FRUIT + "1,1,red\n", "this row has 3"),
        (FRUIT + "inf,1,1,red,plum\n", "infinity"),
        (re.sub(r"(?m)^([\d.]+)", r"\1 g", FRUIT), "units"),
        ('a,b\n"1,234",x\n"2,345",y\n', "thousands or decimals"),
        (FRUIT.replace("plum", "plüm").encode("cp1252"), "--encoding cp1252"),
        (FRUIT.encode("utf-16-le"), "--encoding utf-16-le"),
        (FRUIT.replace("\n", ",same\n"), "Every row has same"),
        (gzip.compress(FRUIT.encode())[:200], "cut-off gzip"),
        (HEADER, "one line"),
        ("", "empty"),
    ],
    ids=range(11),
)
def test_a_bad_or_ambiguous_table_is_refused_with_the_cause(cli, content, cause):
    cli.refuses("store", write("a.csv", content), "-o w.npz", saying=cause)


def test_times_are_read_and_a_column_of_codes_is_no_error(cli):
    rows = [f"{n * 7 if n % 4 else f'A/{n}'},{8 + n % 2:02}:30,{'ab'[n % 2]}\n" for n in range(60)]
    cli("store", write("a.csv", "ticket,time,y\n" + "".join(rows)), "-o w.npz")
    assert cli.json("evaluate w.npz a.csv")[0]["accuracy"] == 1


def test_the_decimal_mark_is_remembered_and_never_guessed(cli):
    cli("store", write("a.csv", "price;y\n" + "2.400;high\n1,5;low\n" * 5), "-o w.npz")
    assert cli.names("w.npz", write("b.csv", "price\n2.400\n")) == ["high"]
    write("c.csv", "price;y\n" + "2.400;high\n950;low\n" * 5)
    cli.refuses("store c.csv -o w.npz", saying="thousands or decimals")


@pytest.mark.parametrize("row", ["5.1,oops,?x,red,plum", "5.1,3.5", "5g,3mm,1mm,red,plum"])
def test_a_bad_first_row_is_not_taken_for_a_title(cli, row):
    cli.refuses(
        "store",
        write("a.csv", f"{HEADER}\n{row}\n{BODY}"),
        "-o w.npz",
        saying="row 1" if row.count(",") == 4 else row,
    )


def test_an_open_quote_cannot_swallow_rows(cli):
    write("a.csv", FRUIT.replace(",plum\n", ',"plum\n', 30).replace(',"plum\n', ",plum\n", 29))
    cli.refuses("store a.csv -o w.npz", saying="line 91, column 5: a quote is not closed")


@pytest.mark.parametrize("title", ["sample_id", "Unnamed: 0", "FruitId"])
def test_ids_are_not_inputs(cli, title):
    rows = (f"{1000 + 3 * n if n else title},{line}\n" for n, line in enumerate(FRUIT.splitlines()))
    assert "numbers the rows" in cli("store", write("a.csv", "".join(rows)), "-o w.npz").err


def test_store_solves_xor_as_numpy_writes_it(cli):
    np.savetxt("xor.csv", [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]], delimiter=",")
    cli("store xor.csv -o w.npz")
    assert cli.names("w.npz xor.csv") == ["0", "1", "1", "0"]


@pytest.mark.parametrize("late", ["70000", "700.5", " NA"])
def test_a_column_that_starts_with_small_whole_numbers_may_go_on_otherwise(cli, late):
    write("a.csv", "x,y\n" + "1,low\n900,high\n" * 300 + f"{late},high\n")
    assert cli.json("store a.csv -o w.npz --hidden none")[0]["examples"] == 601
