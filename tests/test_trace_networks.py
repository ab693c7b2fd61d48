"""`trace` for several units, smooth activations and a hidden layer, against plain NumPy."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transcripts import on_terminal

FUNCTIONS = {
    "linear": (lambda a: a, lambda a: np.ones_like(a)),
    "sigmoid": (lambda a: 1 / (1 + np.exp(-a)), lambda a: np.exp(-a) / (1 + np.exp(-a)) ** 2),
    "tanh": (np.tanh, lambda a: 1 / np.cosh(a) ** 2),
    "relu": (lambda a: np.maximum(a, 0), lambda a: (a > 0) * 1.0),
}
BIPOLAR_OR = [[1, 1, 1], [1, -1, 1], [-1, 1, 1], [-1, -1, -1]]
ADALINE = "--update delta --weights 0.5,0.5 --bias 0.1"
TWO_TARGETS = "--label t1 --label t2"


def table(rows, targets=1, name="a.csv"):
    inputs = len(rows[0]) - targets
    titles = [f"x{n + 1}" for n in range(inputs)] + [f"t{n + 1}" for n in range(targets)]
    Path(name).write_text("\n".join(",".join(map(str, row)) for row in [titles, *rows]))
    return name


def listed(*arrays):
    return ",".join(str(value) for array in arrays for value in array.ravel())


def draw(seed, *shapes):
    rng = np.random.default_rng(seed)
    return [rng.uniform(-1, 1, shape).round(6) for shape in shapes]


@given(st.integers(0, 999), st.sampled_from(list(FUNCTIONS)), st.sampled_from(list(FUNCTIONS)))
def test_backpropagation_follows_the_textbook(cli, seed, hidden, output):
    X, T, V, c, W, b = draw(seed, (3, 2), (3, 2), (3, 2), 3, (2, 3), 2)
    (f, f_slope), (g, g_slope) = FUNCTIONS[hidden], FUNCTIONS[output]
    (record,) = cli.json(
        "trace",
        table(np.hstack([X, T]), 2),
        f"{TWO_TARGETS} --hidden 3 --activation {hidden} --output-activation {output}",
        f"--weights {listed(V, W)} --bias {listed(c, b)} --rate 0.1 --epochs 2",
    )
    for step, x, t in zip(record["steps"], [*X, *X], [*T, *T], strict=True):
        h = f(V @ x + c)
        y = g(W @ h + b)
        output_delta = (t - y) * g_slope(W @ h + b)
        hidden_delta = (W.T @ output_delta) * f_slope(V @ x + c)
        W, b = W + 0.1 * np.outer(output_delta, h), b + 0.1 * output_delta
        V, c = V + 0.1 * np.outer(hidden_delta, x), c + 0.1 * hidden_delta
        np.testing.assert_allclose(step["hidden_outputs"], h, atol=1e-12)
        np.testing.assert_allclose(step["output"], y, atol=1e-12)
        np.testing.assert_allclose(step["deltas"][0], hidden_delta, atol=1e-12)
        assert step["loss"] == pytest.approx(((t - y) ** 2).sum() / 2)
    for layer, weights, biases in zip(record["layers"], (V, W), (c, b), strict=True):
        np.testing.assert_allclose(layer["weights"], weights, atol=1e-12)
        np.testing.assert_allclose(layer["biases"], biases, atol=1e-12)


@given(st.integers(0, 999), st.sampled_from(list(FUNCTIONS)))
def test_one_layer_takes_gradient_steps(cli, seed, activation):
    X, T, W = draw(seed, (4, 3), (4, 2), (2, 3))
    g, slope = FUNCTIONS[activation]
    options = f"{TWO_TARGETS} --activation {activation} --weights {listed(W)} --no-bias --rate 0.3"
    (record,) = cli.json("trace", table(np.hstack([X, T]), 2), options)
    for x, t in zip(X, T, strict=True):
        W = W + 0.3 * np.outer((t - g(W @ x)) * slope(W @ x), x)
    np.testing.assert_allclose(record["layers"][0]["weights"], W, atol=1e-12)
    assert record["layers"][0]["biases"] == [0, 0]


@given(st.integers(0, 999))
def test_the_hebb_rule_adds_up_the_outer_products(cli, seed):
    X, T = draw(seed, (4, 3), (4, 2))
    options = f"{TWO_TARGETS} --update hebb --rate 0.5"
    ((layer,),) = [own["layers"] for own in cli.json("trace", table(np.hstack([X, T]), 2), options)]
    np.testing.assert_allclose(layer["weights"], 0.5 * T.T @ X, atol=1e-12)
    np.testing.assert_allclose(layer["biases"], 0.5 * T.sum(axis=0), atol=1e-12)


def test_several_step_units_each_learn_as_one_alone(cli):
    rows = [[a, b, a & b, a | b] for a in (0, 1) for b in (0, 1)]
    (both,) = cli.json("trace", table(rows, 2), TWO_TARGETS)
    first, second = (
        cli.json(f"trace a.csv --label {own} --ignore {other}")[0]
        for own, other in (("t1", "t2"), ("t2", "t1"))
    )
    assert both["layers"][0]["weights"] == [first["weights"], second["weights"]]
    assert (both["ending"], both["margin"]) == ("converged", None)


def test_the_delta_rule_uses_real_targets_as_they_are(cli):
    options = "--update delta --rate 0.1 --epochs 1 --no-bias"
    (record,) = cli.json("trace", table([[1, 2], [2, 4]]), options)
    assert record["weights"] == [0.92]
    assert [step["output"] for step in record["steps"]] == [0, 0.4]


def test_the_delta_rule_is_judged_halfway_and_runs_until_its_weights_settle(cli):
    (record,) = cli.json("trace samples/and.csv --update delta --rate 0.1")
    assert (record["ending"], record["mistakes"] < 30) == ("converged", True)
    assert record["weights"] == pytest.approx(record["steps"][-5]["weights"], abs=1e-6)
    assert "have settled" in cli("trace samples/and.csv --update delta --rate 0.1").out


def test_moving_weights_have_not_converged_and_get_no_bound(cli):
    line = f"trace {table(BIPOLAR_OR)} {ADALINE} --rate 0.2 --epochs 2"
    (record,) = cli.json(line)
    assert record["squared_errors"] == pytest.approx([2.350631, 2.030914], abs=1e-6)
    assert (record["ending"], record["mistake_bound"]) == ("epoch_limit", None)
    shown = cli(line).out
    assert "still move" in shown
    assert "converged" not in shown
    assert "margin" not in shown


@pytest.mark.parametrize("more", ["--rate 1 --epochs 30", "--rate 1e9 --hidden 2 --epochs 9"])
def test_divergence_is_an_error_after_the_steps_that_show_it(cli, more):
    options = f"{ADALINE} {more}" if "hidden" not in more else f"--activation linear {more}"
    result = cli("trace", table(BIPOLAR_OR), options, "--json", code=2)
    assert (result.records[0]["ending"], "diverges" in result.err) == ("diverged", True)


def test_given_weights_are_only_tried_even_in_a_network_of_step_units(cli):
    options = "--hidden 2 --activation step --weights 1,1,1,1,1,-2 --bias -0.5,-1.5,-0.5"
    (record,) = cli.json("trace samples/xor.csv --epochs 0", options)
    assert [step["output"] for step in record["steps"]] == [0, 1, 1, 0]
    assert (record["epochs"], record["weights"]) == (0, [1, 1, 1, 1, 1, -2])
    cli.refuses("trace samples/xor.csv", options, saying="no slope")


@pytest.mark.parametrize("cue", ["x2,x1\n-1,\n1,1\n", "0,-1\n1,1\n"])
def test_the_final_weights_are_applied_to_other_rows_and_a_gap_is_0(cli, cue):
    Path("cue.csv").write_text(cue)
    rows = [[a, b, min(a, b)] for a in (1, -1) for b in (1, -1)]
    (record,) = cli.json("trace", table(rows), "--update hebb --test cue.csv")
    assert (record["weights"], record["bias"]) == ([2, 2], -2)
    assert record["test"] == [
        {"row": 1, "sum": -4, "output": -1},
        {"row": 2, "sum": 2, "output": 1},
    ]


def test_a_hidden_layer_learns_xor_from_seeded_weights(cli):
    line = "trace samples/xor.csv --hidden 4 --activation tanh --rate 0.2 --epochs 300"
    assert "right\t4 of 4" in cli(line, "--plot loss.svg").out
    assert "The loss" in Path("loss.svg").read_text()
    assert cli.json(line) == cli.json(line)


def test_the_steps_stay_on_a_screen_of_24_lines():
    command = "perceptron trace samples/and.csv --weights 0.3,0.1 --bias -0.2 --rate 0.1"
    screen = on_terminal(command).splitlines()[-23:]
    assert any(line.startswith("epoch") for line in screen)
    assert max(len(line.rstrip()) for line in screen) <= 80


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--hidden 2 --weights 1,2", "2 numbers for 6 weights"),
        ("--hidden 2 --bias 1", "1 number for 3 units"),
        ("--hidden 2 --update hebb", "backpropagation"),
        ("--hidden 999999999", "limit is"),
        ("--update sign --activation tanh", "step units"),
        ("--output-activation linear", "goes with --hidden"),
        ("--label 3 --label target", "twice"),
    ],
)
def test_options_that_do_not_fit_are_refused(cli, options, cause):
    cli.refuses("trace samples/and.csv", options, saying=cause)
