"""`trace` against the rule in exact fractions, and the pictures of learning."""

from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image
from transcripts import on_terminal

from perceptron_cli.teach.margin import widest_margin

TENTHS = st.integers(-20, 20).map(lambda n: Fraction(n, 10))
STEP_KEYS = ("epoch", "row", "sum", "output", "target", "weights", "bias")


def table(rows, targets):
    lines = (
        ",".join([*(str(float(x)) for x in row), str(t)])
        for row, t in zip(rows, targets, strict=True)
    )
    Path("a.csv").write_text("\n".join([",".join("pqrst"[: len(rows[0]) + 1]), *lines]))
    return "a.csv"


@given(
    st.lists(st.tuples(TENTHS, TENTHS, st.booleans()), min_size=2, max_size=6),
    st.tuples(TENTHS, TENTHS, TENTHS),
    st.sampled_from(["error", "sign", "delta"]),
    st.sampled_from([(0, 0), (0, 1), (-1, 0), (-1, -1)]),
)
def test_every_step_is_that_of_the_rule_in_fractions(cli, data, start, update, outputs):
    (low, at_zero), rows, w, b = outputs, [row[:2] for row in data], list(start[:2]), start[2]
    targets, rate = [1 if row[2] else low for row in data], Fraction(1, 10)
    assume(low in targets)
    options = f"--weights {float(w[0])},{float(w[1])} --bias {float(b)} --at-zero {at_zero}"
    (record,) = cli.json(
        "trace", table(rows, targets), options, "--rate 0.1 --epochs 3 --update", update
    )
    for number, step in enumerate(record["steps"]):
        x, target = rows[number % len(rows)], targets[number % len(rows)]
        total, t = w[0] * x[0] + w[1] * x[1] + b, 1 if target == 1 else -1
        border = Fraction(low + 1, 2) if update == "delta" else 0
        y = 1 if total > border else low if total < border else at_zero
        change = (
            rate
            * {"error": target - y, "sign": t * (t * total <= 0), "delta": target - total}[update]
        )
        w, b = [w[0] + change * x[0], w[1] + change * x[1]], b + change
        assert {key: step[key] for key in STEP_KEYS} == {
            "epoch": number // len(rows) + 1,
            "row": number % len(rows) + 1,
            "sum": float(total),
            "output": y,
            "target": target,
            "weights": [float(w[0]), float(w[1])],
            "bias": float(b),
        }
    assert (record["weights"], record["bias"]) == (step["weights"], step["bias"])


def test_a_sum_that_is_zero_on_paper_is_zero(cli):
    (record,) = cli.json("trace samples/and.csv --weights 0.1,0.2 --bias -0.3 --rate 0.1")
    assert (record["steps"][3]["sum"], record["steps"][3]["output"]) == (0, 0)


@given(
    st.integers(0, 999),
    st.integers(1, 4),
    st.sampled_from(["error", "sign"]),
    st.sampled_from([0, -1]),
)
def test_mistakes_from_zero_never_pass_the_bound(cli, seed, width, update, low):
    rng = np.random.default_rng(seed)
    rows = rng.integers(-9, 10, (12, width))
    targets = np.where(rows @ rng.integers(-3, 4, width) + rng.integers(-5, 5) + 0.5 > 0, 1, low)
    (record,) = cli.json(
        "trace", table(rows, targets), "--shuffle --seed", seed, "--update", update
    )
    assert (record["ending"], record["mistakes"] <= record["mistake_bound"] + 1e-9) == (
        "converged",
        True,
    )


@given(st.integers(0, 999))
def test_the_margin_is_the_best_over_all_sets_of_nearest_rows(seed):
    rng = np.random.default_rng(seed)
    rows, targets = rng.integers(-4, 5, (6, 2)), rng.choice([-1, 1], 6)
    turned = np.column_stack([rows, np.ones(6)]) * targets[:, None]
    units = [
        np.linalg.pinv(turned[list(s)]).sum(axis=1)
        for n in (1, 2, 3)
        for s in combinations(range(6), n)
    ]
    best, margin = (
        max((turned @ w).min() / (np.linalg.norm(w) + 1e-12) for w in units),
        widest_margin(rows, targets, True),
    )
    assert margin.width == pytest.approx(best) if best > 1e-3 else margin is None


def test_and_has_the_known_margin_and_xor_ends_with_the_reason(cli):
    (record,) = cli.json("trace samples/and.csv")
    assert (record["margin"], record["mistake_bound"]) == pytest.approx((17**-0.5, 51))
    for options in ("", "--shuffle", "--update delta --rate 0.1", "--no-bias"):
        (record,) = cli.json("trace samples/xor.csv", options)
        assert (record["ending"], record["margin"], record["mistake_bound"]) == (
            "not_separable",
            None,
            None,
        )
    assert "no line separates" in cli("trace samples/xor.csv").out


def test_two_labels_become_signs_in_sorted_order(cli):
    (record,) = cli.json("trace", table([[1], [2], [3]], ["yes", "no", "no"]))
    assert [step["target"] for step in record["steps"][:3]] == [1, -1, -1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("samples/and.csv --weights 1,2,3", "3 numbers for 2 inputs"),
        ("samples/and.csv --bias 1 --no-bias", "together"),
        ("samples/and.csv --epochs 999999", "limit is"),
        ("samples/blobs.csv --update delta", "is safe"),
        ("samples/fruit.csv", "skin"),
        ("samples/fruit.csv --ignore skin", "apple, lemon, plum"),
    ],
)
def test_a_bad_exercise_is_refused(cli, line, cause):
    cli.refuses("trace", line, saying=cause)


def test_a_terminal_gets_a_short_table_and_the_line_and_a_pipe_gets_every_step(cli):
    shown = on_terminal("perceptron trace samples/blobs.csv")
    assert all(words in shown for words in ("left out", "# the line"))
    steps = len(cli.json("trace samples/blobs.csv")[0]["steps"])
    assert (
        sum(line[0].isdecimal() for line in cli("trace samples/blobs.csv").out.splitlines())
        == steps
    )


def test_gates_learn_as_trace_does(cli):
    options = "--weights 0.1,0.2 --bias -0.3 --rate 0.1"
    (gate,), (record,) = (
        cli.json("gates --and --learn", options),
        cli.json("trace samples/and.csv", options),
    )
    assert gate["layers"] == [{"weights": [record["weights"]], "biases": [record["bias"]]}]
    assert len(gate["updates"]) == record["mistakes"]


@pytest.mark.parametrize(
    ("line", "frames"),
    [
        ("gates --or --learn", 6),
        ("gates --xor --learn", 11),
        ("trace samples/and.csv --epochs 1", 3),
        ("train samples/moons.csv -o w.npz --hidden 8 --epochs 4", 4),
    ],
)
def test_a_gif_has_a_frame_for_each_stage(cli, line, frames):
    for _ in range(2 if frames == 3 else 1):
        cli(line, "--plot a.gif")
    with Image.open("a.gif") as film:
        assert film.n_frames == frames


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("line", ["moons.csv --hidden 8", "spiral.csv --hidden 32,32"])
def test_the_lessons_points_are_learned(cli, line, seed):
    (record,) = cli.json(f"train samples/{line} -o w.npz --seed", seed)
    assert record["recalled"] >= 0.99 * record["examples"]


def test_plots_of_two_columns_show_the_regions_and_hidden_lines(cli):
    cli("train samples/moons.csv -o w.npz --hidden 3 --epochs 2 --plot a.svg")
    cli("evaluate w.npz samples/moons.csv --plot b.svg")
    assert all("hidden unit" in Path(plot).read_text() for plot in ("a.svg", "b.svg"))


def test_evaluate_plots_a_hebb_memorys_crosstalk(cli):
    cli("store samples/faces samples/names -o w.npz --rule hebb", code=1)
    cli("evaluate w.npz samples/faces --raw --noise 0,0.5 --plot a.svg")
    assert "crosstalk" in Path("a.svg").read_text()


@pytest.mark.parametrize(("cell", "fault"), [("", "has no number"), ("1e31", "is beyond 1e30")])
def test_a_cell_that_cannot_be_summed_is_named(cli, cell, fault):
    Path("t.csv").write_text(f"a,b,y\n0,0,0\n1,{cell},1\n1,1,1\n")
    cli.refuses("trace t.csv", saying=f"row 2, b, {fault}")
