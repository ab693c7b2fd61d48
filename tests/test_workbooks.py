"""Workbooks with unusual cells."""

import csv
import datetime

import openpyxl


def save_workbook(rows, name="a.xlsx"):
    """Save rows in which every string is text, even one that looks like a formula."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for row in book.active.iter_rows():
        for cell in row:
            if isinstance(cell.value, str):
                cell.data_type = "s"
    book.save(name)
    return book


def examples():
    return [["x", "kind"], *([n + 0.5, "ab"[n > 9]] for n in range(20))]


def test_text_in_a_workbook_does_not_become_a_formula_in_the_answers(cli):
    save_workbook(examples())
    cli("store a.xlsx -o w.npz --hidden none")
    texts = ["=1+1", "@SUM(1,2)", "+A1", "-1+A1", " =1"]
    values = [-2.5, -1e-05, datetime.timedelta(minutes=-90), "-"]
    rows = [["=title"], ["x", "=note"], *([1.5, cell] for cell in [*texts, *values])]
    save_workbook(rows, "cue.xlsx")
    cli("recall w.npz cue.xlsx -o out.csv")
    with open("out.csv", newline="") as file:
        title, header, *body = csv.reader(file)
    assert title[0] == "'=title"
    assert header == ["x", "'=note", "predicted", "probability"]
    escaped = [f"'{text}" for text in texts]
    assert [row[1] for row in body] == [*escaped, "-2.5", "-1e-05", "-1:30:00", "-"]
