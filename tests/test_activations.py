import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_cli.core.activations import softmax


def test_softmax_example_to_five_places(cli):
    example = cli.json("activations")[-1]
    expected = [0.00002, 0, 0.00014, 0.37883, 0.00023, 0.06402, 0.1041, 0.45238, 0.00001, 0.00028]
    assert [round(output, 5) for output in example["outputs"]] == expected
    assert example["argmax"] == 7


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("step", lambda x: x > 0),
        ("sigmoid", lambda x: 1 / (1 + np.exp(-x))),
        ("tanh", lambda x: (np.exp(x) - np.exp(-x)) / (np.exp(x) + np.exp(-x))),
        ("ReLU", lambda x: x * (x > 0)),
        ("softmax", lambda x: np.exp(x) / np.exp(x).sum()),
    ],
)
def test_functions_match_their_formulas(cli, name, formula):
    (record,) = cli.json("activations -1 0 -1e-3 1,2,3 --function", name)
    assert record["inputs"] == [-1, 0, -0.001, 1, 2, 3]
    np.testing.assert_allclose(record["outputs"], formula(np.array(record["inputs"])))


@pytest.mark.parametrize(
    ("name", "limits"),
    [("softmax", [0, 0, 1, 0]), ("tanh", [1, -1, 1, -1]), ("sigmoid", [1, 0, 1, 0])],
)
def test_huge_values_give_the_limit(cli, name, limits):
    result = cli("activations 1000 -9000 inf -inf --json --function", name)
    assert (result.records[0]["outputs"], result.err) == (limits, "")


@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=20))
def test_softmax_sums_to_one(values):
    assert softmax(np.array(values)).sum() == pytest.approx(1)


@pytest.mark.parametrize("word", ["nan", "banana", "--colour"])
def test_a_word_is_refused_by_name(cli, word):
    cli.refuses("activations 1", word, saying=word)


def test_values_come_from_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("0\n0\n"))
    assert cli("activations -").out == "0\t0\t0.50000\n1\t0\t0.50000\n"


def test_temperature_divides_the_values_and_the_plot_shows_them(cli):
    (record,) = cli.json("activations 1 2 3 --temperature 2 --plot a.svg")
    powers = np.exp(np.array([1, 2, 3]) / 2)
    np.testing.assert_allclose(record["outputs"], powers / powers.sum())
    assert "0.506" in Path("a.svg").read_text()
    assert cli.json("activations 1e308 1.5e308 --temperature 0.01")[0]["outputs"] == [0, 1]
    cli.refuses("activations 1 --temperature 0", saying="--temperature")
    assert "share a total of 1" in cli("activations").err


@pytest.mark.parametrize(("target", "temperature"), [(2, 1), (0, 1), (1, 2)])
def test_the_cross_entropy_is_minus_the_log_of_the_right_probability(cli, target, temperature):
    exponentials = np.exp(np.array([-1.2, 0.12, 4.8]) / temperature)
    line = f"activations -1.2 0.12 4.8 --target {target} --temperature {temperature}"
    expected = -np.log(exponentials[target] / exponentials.sum())
    assert cli.json(line)[0]["cross_entropy"] == pytest.approx(expected)
    assert f"cross-entropy\t{expected:.6g}" in cli(line).out


def test_the_cross_entropy_is_right_where_the_probability_rounds_to_0(cli):
    assert cli.json("activations 0 9000 --target 0")[0]["cross_entropy"] == 9000
    cli.refuses("activations 1 2 --target 2", saying="from 0 to 1")
    cli.refuses("activations 1 2 --target 0 --function tanh", saying="for softmax")
