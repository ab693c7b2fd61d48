import re
import subprocess
import sys

import pytest
from transcripts import PAGES, ROOT, rerun

from perceptron_cli import limits

FIGURE = r"-?\d+\.\d+(?:e-?\d+)?"


def agree(printed, shown):
    """Last digits may differ between processors, and so may a tie that they decide."""
    texts = [re.sub(r"runner-up \w+|ridge of \S+", "", text) for text in (printed, shown)]
    words = [re.sub(rf"{FIGURE}|[\u2500-\u28ff]", "", text).split() for text in texts]
    figures = [[float(figure) for figure in re.findall(FIGURE, text)] for text in texts]
    assert words[0] == words[1]
    assert figures[0] == pytest.approx(figures[1], rel=0.01, abs=0.011)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_show_what_the_commands_print(page):
    agree(rerun(page), page.read_text())


@pytest.mark.parametrize("shown", ["0.0% of 40", "100.0% of 41"])
def test_a_wrong_figure_in_the_docs_would_be_found(shown):
    with pytest.raises(AssertionError):
        agree("100.0% of 40", shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_command_reference_is_up_to_date():
    done = subprocess.run([sys.executable, "-m", "cogapp", "--check", ROOT / "docs/commands.md"])
    assert done.returncode == 0


LIMITS = {
    "PICTURE_PIXELS": "pixels in a picture file",
    "WORKING_PIXELS": "pixels in `--size`",
    "FILE_BYTES": "bytes in an array or table",
    "PAIRS": "`.npy` pairs",
    "NAMES": "names in folders",
    "COLUMNS": "columns of a table",
    "SPARSE_SHEET_CELLS": "cells from A1",
    "UNITS": "units in a hidden layer",
    "HIDDEN_LAYERS": "| hidden layers |",
    "FILTERS": "filters in a patch layer",
    "DENSE_WEIGHTS": "weights in hidden layers",
    "GATE_INPUTS": "inputs of a gate",
    "TRACE_STEPS": "steps of `trace`",
    "TRACE_CHANGES": "changes of a weight",
    "EXPRESSION_DEPTH": "nesting in an expression",
    "EXPRESSION_LENGTH": "characters in an expression",
    "CAPACITY_INPUTS": "`capacity --inputs`",
    "TRIALS": "`capacity --trials`",
}


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_each_limit_stands_in_its_own_row_of_the_docs(name):
    rows = (ROOT / "docs/inputs.md").read_text().partition("## Limits")[2].splitlines()
    (row,) = [row for row in rows if LIMITS[name] in row]
    assert row.endswith(f"| {getattr(limits, name):,} |")


@pytest.mark.parametrize("line", ["faces samples/names --binarize", "faces", "letters --binarize"])
def test_the_snippet_for_r_covers_what_it_says(cli, line):
    cli(f"store samples/{line} -o w.npz")
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/model-file.md").read_text(), re.S)[0], {})
