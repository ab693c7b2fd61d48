"""The type that each column of a new table gets, and what the commands say about it."""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from material import save, save_table

STORE = "-o w.npz --hidden none"


def stored(cli, *arguments):
    """Store a model, and return what `inspect` says of it."""
    cli("store", *arguments, STORE)
    return cli.json("inspect w.npz")[0]


def types(facts):
    return {column["name"]: column["type"] for column in facts["columns"]}


def noise(count):
    return np.random.default_rng(0).normal(size=count).round(2).tolist()


def labelled(labels):
    """Return rows of a number and a label. The number shows which label it is."""
    places = [row % len(labels) for row in range(60)]
    return [[10 * at + slip, labels[at]] for at, slip in zip(places, noise(60), strict=True)]


def beside_noise(title, cells, labels):
    return save_table(
        "a.csv", f"x {title} kind", zip(noise(len(cells)), cells, labels, strict=True)
    )


# Labels


@pytest.mark.parametrize(
    "labels",
    [["1", "10", "100", "1,000", "10,000"], ["1", "10", "1.000"], ["NA", "EU", "APAC"]],
    ids=" ".join,
)
def test_labels_that_differ_stay_different_names(cli, labels):
    facts = stored(cli, save_table("a.csv", "x kind", labelled(labels)))
    assert sorted(facts["name_list"]) == sorted(labels)
    assert facts["examples"] == 60


def test_na_is_a_name_beside_other_regions_and_a_gap_beside_words(cli):
    cli("store", save_table("a.csv", "x region", labelled(["NA", "EU"])), STORE)
    assert cli.names("w.npz a.csv")[:2] == ["NA", "EU"]
    assert cli.json("evaluate w.npz a.csv")[0]["accuracy"] == 1
    facts = stored(cli, save_table("a.csv", "x kind", labelled(["NA", "cat", "fox"])))
    assert facts["name_list"] == ["cat", "fox"]


def test_a_plus_sign_does_not_make_another_name(cli):
    lines = [f"{label} 1:{x:.2f} 2:1.5\n" for x, label in labelled(["1", "+1", "-1"])]
    Path("a.svm").write_text("".join(lines))
    assert sorted(stored(cli, "a.svm")["name_list"]) == ["-1", "1"]


@pytest.mark.parametrize("header", ["", "code"])
def test_large_whole_numbers_in_a_file_of_targets_are_names(cli, header):
    rows = labelled([1001, 1002, 1003])
    save_table("x.csv", "x square", [[x, x * x] for x, _ in rows])
    save_table("y.csv", header, [[label] for _, label in rows])
    assert stored(cli, "x.csv y.csv")["name_list"] == ["1001", "1002", "1003"]
    assert cli.names("w.npz x.csv")[:3] == ["1001", "1002", "1003"]


def test_a_column_for_each_name_gives_pictures_those_names(cli):
    lines = ["filename, red, green, blue"]
    for number in range(12):
        marks = np.eye(3, dtype=np.uint8)[number % 3]
        save(f"set/p{number}.png", np.tile(marks * (200 + number), (16, 16, 1)))
        lines.append(", ".join([f"p{number}.png", *map(str, marks)]))
    Path("set/_classes.csv").write_text("\n".join(lines))
    assert stored(cli, "set set/_classes.csv")["name_list"] == ["blue", "green", "red"]
    assert cli.names("w.npz set/p0.png set/p1.png set/p2.png --guess") == ["red", "green", "blue"]


def test_trace_finds_the_label_as_store_does(cli):
    rows = [[a & b, a, b] for a, b in product([0, 1], repeat=2)]
    first = save_table("a.csv", "target x1 x2", rows)
    assert cli("trace", first).out == cli("trace samples/and.csv").out
    in_doubt = save_table("b.csv", "target wet cold", rows)
    assert "--label target" in cli("trace", in_doubt, code=None).err


# Ids


@pytest.mark.parametrize(
    ("title", "values", "kind"),
    [
        ("key", range(12), "numbers"),
        ("NO", range(20, 60), "numbers"),
        ("week", [f"W{week:02}" for week in range(1, 53)], "text"),
    ],
)
def test_a_column_whose_values_repeat_is_no_id(cli, title, values, kind):
    labels = ["early" if 2 * at < len(values) else "late" for at in range(len(values))]
    facts = stored(cli, beside_noise(title, [*values] * 4, labels * 4))
    assert types(facts)[title] == kind
    assert facts["held_out_accuracy"] > 0.9


def test_use_keeps_a_column_that_counts_up_as_the_rows_do(cli):
    ages = range(10, 50)
    beside_noise("age", ages, ["young" if age < 30 else "old" for age in ages])
    note = cli("store a.csv", STORE).err
    assert "age (it numbers the rows)" in note
    assert "--use" in note
    for column in ("age", "2"):
        facts = stored(cli, "a.csv --use", column)
        assert types(facts) == {"x": "numbers", "age": "numbers"}
        assert facts["held_out_accuracy"] > 0.9


@pytest.mark.parametrize("command", ["store", "train"])
@pytest.mark.parametrize("title", ["id", "remark"])
def test_use_keeps_ids_and_text_that_never_repeats(cli, command, title):
    beside_noise(title, ["".join(pair) for pair in product("abcde", repeat=2)], "yn" * 12 + "y")
    assert title not in types(cli.json(command, "a.csv", STORE)[0])
    assert types(cli.json(command, "a.csv --use", title, STORE)[0])[title] == "text"


@pytest.mark.parametrize("options", ["--use fruit", "--use skin --ignore skin", "--use taste"])
def test_use_refuses_what_cannot_be_an_input(cli, options):
    cli.refuses("store samples/fruit.csv", options, STORE, saying=["--use", options.split()[1]])


# Gaps, choices and dates


def test_a_tick_differs_from_a_blank(cli):
    marks = [row for row in product(["1", ""], repeat=3) for _ in range(5)]
    save_table("a.csv", "bus bike car kind", [[*row, "rides" if row[1] else "no"] for row in marks])
    assert stored(cli, "a.csv")["held_out_accuracy"] == 1
    save_table("cue.csv", "bus bike car", [["", "1", ""], ["1", "", "1"]])
    assert cli.names("w.npz cue.csv") == ["rides", "no"]


@pytest.mark.parametrize("filled", [["red", "red", "blue"], [1.5, 2.5, 3.5]])
def test_missing_is_an_input_of_its_own(cli, filled):
    facts = stored(cli, beside_noise("given", [*filled, ""] * 10, "yyyn" * 10))
    assert facts["held_out_accuracy"] == 1


def test_a_blank_in_a_cue_does_not_score_as_the_commonest_text(cli):
    stored(cli, beside_noise("skin", ["red", "red", "blue"] * 10, "yyn" * 10))
    save_table("cue.csv", "x skin", [[0, "red"], [0, ""], [0, "blue"]])
    red, blank, blue = cli.scores("cue.csv --guess")
    assert blank not in (red, blue)


@pytest.mark.parametrize("separator", [";", "|", ", "])
def test_each_of_several_choices_in_a_cell_is_an_input(cli, separator):
    sets = list(combinations(["darts", "choir", "karate", "chess", "golf", "yoga", "judo"], 3))
    labels = ["sings" if "choir" in own else "silent" for own in sets]
    facts = stored(cli, beside_noise("hobbies", [*map(separator.join, sets)], labels))
    assert types(facts)["hobbies"] == "choices"
    assert (facts["input_shape"], facts["held_out_accuracy"]) == ([8], 1)
    save_table("cue.csv", "x hobbies", [[0, f"Golf{separator}choir"], [0, "darts"]])
    assert cli.names("w.npz cue.csv --guess") == ["sings", "silent"]


@pytest.mark.parametrize("years", [range(2008, 2016), range(2008, 2012), range(1997, 2002)])
def test_seasons_are_text(cli, years):
    seasons = [f"{year}-{(year + 1) % 100:02}" for year in years] * 4
    facts = stored(cli, beside_noise("season", seasons, "ab" * (2 * len(years))))
    assert types(facts)["season"] == "text"


def test_months_are_dates(cli):
    months = [f"2009-{month:02}" for month in range(1, 13)]
    assert types(stored(cli, beside_noise("month", months, "ab" * 6)))["month"] == "dates"


# Other formats


def test_arff_is_read_with_its_comments_and_its_column_names(cli):
    head = "% finds, sorted\n@relation beach\n@attribute 'shell length' numeric\n"
    head += "@ATTRIBUTE kind {shell,stone}\n\n@data\n% first day\n"
    body = "".join(f"{x},{label}\n" for x, label in labelled(["shell", "stone"]))
    Path("a.arff").write_text(f"{head}{body}%\n% the end, at last, of it\n")
    facts = stored(cli, "a.arff")
    assert types(facts) == {"shell length": "numbers"}
    assert (facts["examples"], facts["name_list"]) == (60, ["shell", "stone"])


@pytest.mark.parametrize("line", ["{} qid:3 1:{} 2:{}", "{} 1:{} 2:{}\t", "{} 1:{} 2:{} # note"])
def test_libsvm_may_have_query_ids_comments_and_tabs(cli, line):
    rows = [(label, x, at % 7) for at, (x, label) in enumerate(labelled([0, 1]))]
    Path("plain.svm").write_text("".join("{} 1:{} 2:{}\n".format(*row) for row in rows))
    Path("a.svm").write_text("".join(line.format(*row) + "\n" for row in rows))
    assert stored(cli, "a.svm") == stored(cli, "plain.svm")


# Reports


def test_store_and_inspect_say_how_each_column_was_read(cli):
    hobbies = ["darts;golf", "golf", "choir;darts", "choir;golf"]
    rows = []
    for n in range(20):
        size, day, lap = n * n if n > 1 else "", f"{n + 10}/01/2024", f"0:{n:02}:30"
        rows.append([size, day, lap, "AB"[n % 2], hobbies[n % 4], 7, "yn"[n // 10]])
    save_table("a.csv", "size day lap grade hobbies batch kind", rows)
    expected = [
        "size holds numbers from 4 to 361, or missing",
        "day holds dates from 2024-01-10 to 2024-01-29, with the day first",
        "lap holds times from 0:00:30 to 0:19:30",
        "grade holds text: a, b",
        "hobbies holds choices with ';' between them: choir, darts, golf",
        "batch holds numbers from 7 to 7; a cue may leave it out",
    ]
    kinds = ["numbers", "dates", "times", "text", "choices", "numbers"]
    columns = [
        {"name": line.split()[0], "type": kind} for line, kind in zip(expected, kinds, strict=True)
    ]
    for command in (f"store a.csv {STORE}", "inspect w.npz"):
        lines = cli(command).out.splitlines()
        assert [line for line in lines if line.startswith("column")] == [
            f"column\t{line}" for line in expected
        ]
        assert cli.json(command)[0]["columns"] == columns


def test_the_columns_of_a_wide_table_are_listed_by_type(cli):
    header = " ".join(f"c{number}" for number in range(50))
    rows = np.reshape(noise(1000), (20, 50)).tolist()
    save_table("a.csv", f"{header} kind", [[*row, "ab"[n % 2]] for n, row in enumerate(rows)])
    lines = cli("store a.csv", STORE).out.splitlines()
    (line,) = (line for line in lines if line.startswith("column"))
    assert line.startswith("columns\tnumbers: c0, c1")
