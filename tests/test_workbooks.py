"""Workbooks with unusual cells."""

import csv
import datetime
import zipfile

import openpyxl
import pytest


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


def save_ods(rows, last_rows):
    """Save rows of text as a.ods, with more rows after them that are given as XML."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows
    )
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
        for prefix in ("office", "table", "text")
    )
    with zipfile.ZipFile("a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="a">{body}{last_rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


@pytest.mark.parametrize(("cell", "column"), [("Z1048576", "26"), ("XFD1048576", "16,384")])
def test_a_far_stray_cell_is_refused_before_room_is_made_for_it(start, cell, column):
    book = save_workbook(examples())
    book.active[cell] = " "
    book.save("a.xlsx")
    process = start("store a.xlsx -o w.npz", text=True)
    message = process.communicate()[1]
    assert process.returncode == 2
    assert "a.xlsx" in message
    assert f"row 1,048,576 and column {column}" in message


def test_a_far_format_or_a_stray_cell_in_another_sheet_does_no_harm(cli):
    book = save_workbook(examples())
    book.active["XFD1048576"].number_format = "0.00"
    book.create_sheet("Notes")["XFD1048576"] = "stray"
    book.save("a.xlsx")
    assert cli.json("store a.xlsx -o w.npz --hidden none")[0]["examples"] == 20


def test_a_full_sheet_may_have_more_cells_than_a_nearly_empty_one(cli, monkeypatch):
    monkeypatch.setattr("perceptron_cli.limits.SPARSE_SHEET_CELLS", 10)
    save_workbook(examples())
    cli("store a.xlsx -o w.npz --hidden none")


def test_an_ods_file_may_end_in_empty_rows_but_not_in_a_far_stray_cell(cli):
    gap = '<table:table-cell table:number-columns-repeated="1000"/>'
    empty = f'<table:table-row table:number-rows-repeated="1000000">{gap}</table:table-row>'
    save_ods(examples(), empty)
    assert cli.json("store a.ods -o w.npz --hidden none")[0]["examples"] == 20
    stray = '<table:table-cell office:value-type="float" office:value="1"/>'
    save_ods(examples(), f"{empty}<table:table-row>{gap}{stray}</table:table-row>")
    cli.refuses("store a.ods -o w.npz", saying=["a.ods", "row 1,000,022 and column 1,001"])


@pytest.mark.parametrize(("value", "form"), [(-1e12, "yyyy-mm-dd"), (2e9, "[h]:mm:ss")])
def test_an_impossible_date_or_duration_is_refused_in_one_line(start, value, form):
    book = save_workbook(examples())
    book.active["A5"] = value
    book.active["A5"].number_format = form
    book.save("a.xlsx")
    process = start("store a.xlsx -o w.npz", text=True)
    (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 2
    assert line.startswith("error: a.xlsx has a date or a duration that is out of range")
