from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_cli.errors import InputError
from perceptron_cli.teach.design import design
from perceptron_cli.teach.expressions import parse_expression
from perceptron_cli.teach.units import find_proof

ROWS = np.array(list(product((0, 1), repeat=8)))


def computed(layers):
    signals = np.array(list(product((0, 1), repeat=len(layers[0]["weights"][0]))))
    for layer in layers:
        signals = (signals @ np.transpose(layer["weights"]) + layer["biases"] > 0).astype(int)
    return signals.ravel().tolist()


def proves(table, ones, zeros):
    outputs = [table[int("".join(map(str, row)), 2)] for row in (*ones, *zeros)]
    sums = [[a + b for a, b in zip(*rows, strict=True)] for rows in (ones, zeros)]
    return outputs == [1, 1, 0, 0] and sums[0] == sums[1]


def check(cli, table, *options):
    (gate,) = cli.json("gates --table", "".join(str(int(bit)) for bit in table), *options)
    assert gate["outputs"] == computed(gate["layers"]) == list(table)
    assert len(gate["layers"]) == (1 if gate["separable"] else 2)
    assert gate["separable"] or proves(table, **gate["proof"])
    return gate


def test_classic_gates_have_the_textbook_weights_and_tables(cli):
    gates = {gate["gate"]: gate for gate in cli.json("gates")}
    assert {name: "".join(map(str, computed(gate["layers"]))) for name, gate in gates.items()} == {
        "AND": "0001",
        "OR": "0111",
        "NAND": "1110",
        "XOR": "0110",
        "NOR": "1000",
        "XNOR": "1001",
        "NOT": "10",
    }
    assert gates["AND"]["layers"] == [{"weights": [[0.5, 0.5]], "biases": [-0.5]}]
    assert gates["OR"]["layers"] == [{"weights": [[0.5, 0.5]], "biases": [-0.2]}]
    assert gates["NAND"]["layers"] == [{"weights": [[-0.5, -0.5]], "biases": [0.7]}]
    hidden = {"weights": [[-0.5, -0.5], [0.5, 0.5]], "biases": [0.7, -0.2]}
    assert gates["XOR"]["layers"] == [hidden, *gates["AND"]["layers"]]


@pytest.mark.parametrize(("inputs", "separable"), [(1, 4), (2, 14), (3, 104), (4, 1882)])
def test_every_small_function_gets_weights_or_a_proof(inputs, separable):
    units = 0
    for table in product((0, 1), repeat=2**inputs):
        if proof := find_proof(table):
            assert proves(table, *proof)
        else:
            (layer,) = design("f", "abcd"[:inputs], table).layers
            assert computed([layer._asdict()]) == list(table)
            units += 1
    assert units == separable


def test_majority_of_eight_has_weights_of_one(cli):
    assert check(cli, ROWS.sum(axis=1) > 4)["layers"] == [{"weights": [[1] * 8], "biases": [-4]}]


def test_parity_of_eight_takes_eight_hidden_units(cli):
    assert len(check(cli, ROWS.sum(axis=1) % 2)["layers"][0]["biases"]) == 8


@given(st.lists(st.integers(-45, 45), min_size=9, max_size=9))
def test_any_unit_of_eight_inputs_is_found(cli, weights):
    assert check(cli, ROWS @ weights[:8] + weights[8] > 0)["separable"]


@given(st.integers(1, 8), st.integers(0, 999))
def test_any_table_is_computed(cli, inputs, seed):
    assert check(cli, np.random.default_rng(seed).integers(2, size=2**inputs))["layers"]


@pytest.mark.parametrize("seed", range(20))
def test_a_hidden_layer_learns_xor(cli, seed):
    assert check(cli, [0, 1, 1, 0], "--learn --seed", seed)["updates"][-1]["epoch"] == 3


def test_a_hidden_layer_learns_parity_of_eight(cli):
    assert not check(cli, ROWS.sum(axis=1) % 2, "--learn")["separable"]


def test_each_update_follows_the_rule(cli):
    w, b = np.zeros(3), 0
    for update in check(cli, [0, 0, 0, 1, 0, 1, 1, 1], "--learn")["updates"]:
        error = update["target"] - int(w @ update["row"] + b > 0)
        w, b = w + error * np.array(update["row"]), b + error
        assert error
        assert (update["weights"], update["bias"]) == (w.tolist(), b)


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("a and not (b xor c)", lambda a, b, c: a and b == c),
        ("a OR b AND c", lambda a, b, c: a or (b and c)),
        ("!a & ~b | c", lambda a, b, c: (not a and not b) or c),
        ("a^b && c", lambda a, b, c: a != (b and c)),
        ("(x10 nand x2) || false", lambda x2, x10: not (x2 and x10)),
        ("not not b and 1 and not a", lambda a, b: b and not a),
    ],
)
def test_expressions_mean_what_they_do_in_python(text, function):
    names, table = parse_expression(text)
    assert table == tuple(int(function(*row)) for row in product((0, 1), repeat=len(names)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a and", "needs an input"),
        ("(a or b", "')'"),
        ("a b", "'b'"),
        ("__import__('os')", "neither an input"),
        ("(" * 5000 + "a" + ")" * 5000, "limit is 100"),
        ("a|b|c|d|e|f|g|h|i", "limit is 8"),
    ],
    ids=range(6),
)
def test_a_bad_expression_is_refused(cli, text, cause):
    cli.refuses("gates", Path(text), saying=cause)


def test_a_table_of_the_wrong_length_is_told_the_right_ones(cli):
    cli.refuses("gates --table 011", saying="2, 4, 8, 16, 32, 64, 128 or 256")


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from([*"ab()!&|^01 ", "not ", "xor "])).map("".join))
def test_any_text_gives_a_table_or_a_clear_error(text):
    with suppress(InputError):
        names, table = parse_expression(text)
        assert len(table) == 2 ** len(names)
