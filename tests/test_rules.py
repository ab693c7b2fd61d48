"""The rules against the dense textbook formulas."""

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from material import patterns, save_pairs, signs

from perceptron_cli.core import activations as g
from perceptron_cli.core.backprop import Backprop, gradients, random_layers
from perceptron_cli.core.centred import Centred
from perceptron_cli.core.cholesky import inverse_factor
from perceptron_cli.core.exact import exact_rule, hebb_rule
from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer, Network
from perceptron_cli.core.online import ExampleLearner, PairLearner, online_rule
from perceptron_cli.core.patterns import binarize, overlaps, squared_distances, to_grey, to_patterns
from perceptron_cli.core.ridge import RidgeProblem, ridge_path, solve_ridge
from perceptron_cli.layers.patches import PatchLayer

SHAPES = [(4, 30, 7), (20, 30, 2), (50, 12, 3)]  # factored, dense from the M side, N side


@pytest.mark.parametrize(("M", "N", "K"), SHAPES)
@pytest.mark.parametrize("ridge", [0, 0.3])
def test_exact_rule_matches_the_formula(M, N, K, ridge):
    X, Z, S = signs(0, M, N), signs(1, M, K), signs(2, 5, N)
    W = Z.T @ np.linalg.pinv(X @ X.T / N + ridge * np.eye(M), 1e-10) @ X / N
    layer = exact_rule(X, Z, ridge=ridge)
    np.testing.assert_allclose(layer.dense(), W, atol=1e-10)
    np.testing.assert_allclose(layer.run(S), S @ W.T, atol=1e-10)


@pytest.mark.parametrize(("M", "N", "K"), SHAPES)
def test_hebb_rule_matches_the_formula(M, N, K):
    X, Z, S = signs(0, M, N), signs(1, M, K), signs(2, 5, N)
    layer = hebb_rule(X, Z, g.TANH)
    np.testing.assert_allclose(layer.dense(), Z.T @ X / N, atol=1e-12)
    np.testing.assert_allclose(layer.run(S), np.tanh(S @ X.T @ Z / N), atol=1e-12)


@pytest.mark.parametrize("rule", ["exact", "hebb"])
def test_the_command_gives_the_textbook_weights_and_outputs(cli, rule):
    cli("store samples/letters samples/letters -o w.npz --rule", rule, code=None)
    cli("inspect w.npz --export W.npy")
    cli("recall w.npz samples/letters --raw -o R.npy")
    X = patterns("samples/letters")
    N = X.shape[1]
    W = X.T @ (np.linalg.inv(X @ X.T / N) if rule == "exact" else np.eye(4)) @ X / N
    np.testing.assert_allclose(np.load("W.npy"), W, atol=1e-10)
    np.testing.assert_allclose(np.load("R.npy"), X @ W.T, atol=1e-10)


@pytest.mark.parametrize(("M", "N", "K"), [(5, 16, 3), (70, 32, 4), (40, 64, 100)])
@pytest.mark.parametrize("activation", [g.THRESHOLD, g.LINEAR, g.TANH], ids=lambda a: a.name)
def test_online_rule_matches_step_for_step(M, N, K, activation):
    X, Z, rng = signs(0, M, N), signs(1, M, K), np.random.default_rng(2)
    learner, W = PairLearner(X, Z, activation), np.zeros((K, N))
    for order in [*rng.integers(M, size=(9, 1)), *(rng.permutation(M) for _ in range(9)), [0, 0]]:
        plain = online_rule(W, zip(X[order], Z[order], strict=True), activation, 1 / N)
        for i in order:
            W += np.outer(Z[i] - activation.function(W @ X[i]), X[i]) / N
        learner.learn(order)
        np.testing.assert_allclose(plain, W, atol=1e-9)
        np.testing.assert_allclose(learner.layers()[0].dense(), W, atol=1e-9)


def test_averaged_rule_matches_the_mean_of_every_step():
    rng = np.random.default_rng(0)
    X, labels, T = rng.normal(3, 2, (300, 9)), rng.integers(3, size=300), 2 * np.eye(3) - 1
    inputs = Centred(Features.of(X))
    learner = ExampleLearner(inputs, labels, T, g.THRESHOLD, rate=1)
    rows = np.column_stack([(X - inputs.mean) / inputs.size, np.full(300, inputs.constant)])
    W, history = np.zeros((3, 10)), []
    for row, label in zip(rows, labels, strict=True):
        W, fields = W.copy(), W @ row
        rival = max((name for name in range(3) if name != label), key=lambda name: fields[name])
        if fields[rival] >= fields[label]:
            W[label] += row
            W[rival] -= row
        history.append(W)
    learner.learn(np.arange(300))
    expected = rows @ np.mean(history, axis=0).T
    np.testing.assert_allclose(learner.layers()[0].fields(X), expected, atol=1e-3)


@pytest.mark.parametrize("hidden", [g.RELU, g.TANH], ids=lambda a: a.name)
@pytest.mark.parametrize("output", [g.SOFTMAX, g.LINEAR], ids=lambda a: a.name)
def test_backpropagation_matches_numerical_gradients(hidden, output):
    rng = np.random.default_rng(0)
    X, T = rng.normal(size=(6, 4)), np.eye(3)[rng.integers(3, size=6)]
    layers = [
        Layer(layer.weights.astype(float), layer.activation, layer.bias.astype(float))
        for layer in random_layers([4, 5, 3, 3], hidden, output, rng)
    ]

    def loss():
        R = X
        for layer in layers:
            R = layer.activation.function(R @ layer.weights.T + layer.bias)
        return np.sum(-T * np.log(R) if output is g.SOFTMAX else (R - T) ** 2 / 2) / len(X)

    parameters = [p for layer in layers for p in (layer.weights, layer.bias)]
    for parameter, slope in zip(parameters, gradients(layers, X, T)[0], strict=True):
        for index in np.ndindex(parameter.shape):
            parameter[index] += 1e-6
            above = loss()
            parameter[index] -= 2e-6
            assert slope[index] == pytest.approx((above - loss()) / 2e-6, abs=1e-6)
            parameter[index] += 1e-6


def test_adam_takes_the_steps_of_its_formula():
    rng = np.random.default_rng(0)
    X, T = rng.normal(size=(20, 4)), np.eye(3)[rng.integers(3, size=20)]
    inputs, order = Centred(Features.of(X)), np.arange(20)
    ours, plain = (
        random_layers([4, 5, 3], g.TANH, g.SOFTMAX, np.random.default_rng(1)) for _ in range(2)
    )
    learner = Backprop(inputs, T.__getitem__, ours, rate=0.01, planned=200)
    parameters = [p for layer in plain for p in (layer.weights, layer.bias)]
    means, squares = [0] * 4, [0] * 4
    for t in range(1, 9):
        learner.learn(order)
        slopes = gradients(plain, (X - inputs.mean) / inputs.size, T)[0]
        for i, parameter in enumerate(parameters):
            slope = slopes[i] + 1e-5 * parameter
            means[i] = 0.9 * means[i] + 0.1 * slope
            squares[i] = 0.999 * squares[i] + 0.001 * slope**2
            rate = 0.01 * (1 - (t - 1) / 10)
            parameter -= rate * means[i] / (1 - 0.9**t) / np.sqrt(squares[i] / (1 - 0.999**t))
    for layer, expected in zip(learner.current, plain, strict=True):
        np.testing.assert_allclose(layer.weights, expected.weights, atol=1e-5)
        np.testing.assert_allclose(layer.bias, expected.bias, atol=1e-5)


@pytest.mark.parametrize("F", [5, 60])
@pytest.mark.parametrize("spread", [0, 3])
@pytest.mark.parametrize("targets", ["names", "numbers"])
def test_ridge_and_its_held_out_predictions_match_solving_again(F, spread, targets):
    rng = np.random.default_rng(0)
    H, labels, u = rng.normal(2, 1, (24, F)), np.arange(24) % 3, 1 + spread * rng.random(24)
    T = labels[:, None] == np.arange(3) if targets == "names" else rng.normal(5, 2, (24, 2))
    u /= u.mean()

    def predictions(kept, ridge):
        A = np.column_stack([H, np.ones(24)])
        left, penalty = A[kept].T * u[kept], np.diag([ridge * F] * F + [0])
        return A @ np.linalg.solve(left @ A[kept] + penalty, left @ T[kept])

    problem = RidgeProblem(Features.of(H), T, 7 * u)
    layer, leave_out = solve_ridge(problem, 0.2, np.arange(24))
    np.testing.assert_allclose(layer.run(H), predictions(labels >= 0, 0.2), atol=1e-4)
    for ridge, own in [(0.2, leave_out), *ridge_path(problem, np.array([0.05, 2]))]:
        np.testing.assert_allclose(own.fitted(), predictions(labels >= 0, ridge), atol=1e-4)
        for groups in (np.arange(24), labels, rng.integers(9, size=24)):
            expected = [predictions(groups != g, ridge)[row] for row, g in enumerate(groups)]
            np.testing.assert_allclose(own.held_out(groups), expected, atol=1e-4)


def test_patch_layer_matches_a_plain_loop():
    rng = np.random.default_rng(0)
    picture, filters = rng.integers(0, 256, (9, 12), np.uint8), rng.normal(size=(3, 25))
    padded, pooled, total = np.pad(picture, 2, "edge"), np.zeros((6, 6, 6)), np.zeros((6, 6))
    cells = np.arange(6) + 0.5
    for y, x in np.ndindex(9, 12):
        patch = padded[y : y + 5, x : x + 5].ravel().astype(float)
        patch = (patch - patch.mean()) / np.sqrt(patch.var() + 0.01 * patch.mean() ** 2 + 4)
        squares = (cells[:, None] - (y + 0.5) * 6 / 9) ** 2 + (cells - (x + 0.5) * 6 / 12) ** 2
        weights = np.exp(-squares / (2 * 0.5**2))
        pooled += np.maximum(np.vstack([filters, -filters]) @ patch, 0)[:, None, None] * weights
        total += weights
    outputs = PatchLayer(filters.astype(np.float32)).run(picture[None])
    np.testing.assert_allclose(outputs[0], np.sqrt(pooled / total).ravel(), atol=2e-3)


def test_black_is_plus_one_and_every_level_comes_back():
    levels = np.arange(256, dtype=np.uint8)[None]
    np.testing.assert_allclose(to_patterns(levels), 1 - 2 * (levels / 255), atol=1e-15)
    np.testing.assert_array_equal(to_grey(to_patterns(levels)), levels)


def test_binarize_splits_at_the_median_but_keeps_the_text_of_a_card():
    noise = np.random.default_rng(0).integers(0, 256, (1, 8, 8), np.uint8)
    np.testing.assert_array_equal(binarize(noise) == 255, noise > np.median(noise))
    card = 247 + noise % 8
    card[0, 3] = 30
    np.testing.assert_array_equal(binarize(card) == 0, card == 30)


@given(
    seed=st.integers(0, 999),
    shape=st.tuples(st.integers(1, 8), st.integers(8, 20), st.integers(1, 9)),
    activation=st.sampled_from(["linear", "tanh", "sigmoid", "relu"]),
)
def test_independent_inputs_always_give_their_targets(cli, seed, shape, activation):
    (M, N, K), rng = shape, np.random.default_rng(seed)
    X, Z = rng.normal(size=(M, N)) * 10.0 ** rng.integers(-3, 4), rng.normal(size=(M, K))
    assume(np.linalg.cond(X) < 1e4)
    cli("store", save_pairs(X, Z), "-o w.npz --activation", activation)
    assert cli.names("w.npz x.npy -o r.npy") == [str(row) for row in range(M)]
    np.testing.assert_allclose(np.load("r.npy"), Z, atol=1e-6)


def test_whole_number_weights_do_not_round_the_stimulus():
    assert Network(Layer(np.array([[1, 1]]))).run(np.array([[0.5, 0.9]])) == pytest.approx(1.4)


@given(st.integers(0, 99), st.integers(1, 3000), st.integers(0, 255))
@example(0, 2049, 0)
def test_overlaps_of_pictures_lose_nothing_to_float32(seed, width, lightest):
    rng = np.random.default_rng(seed)
    A, B = (rng.integers(0, lightest + 1, (rows, width), np.uint8) for rows in (3, 2))
    S, T = 1 - 2 * (A / 255), 1 - 2 * (B / 255)
    np.testing.assert_allclose(overlaps(A, B), S @ T.T, rtol=1e-13, atol=1e-11)
    np.testing.assert_allclose(overlaps(A, A), S @ S.T, rtol=1e-13, atol=1e-11)
    A, B = binarize(A), binarize(B)
    assert (overlaps(A, B) == to_patterns(A) @ to_patterns(B).T).all()


@given(st.integers(0, 99), st.floats(-1000, 1000))
def test_squared_distances_match_their_formula_far_from_the_origin(seed, offset):
    rng = np.random.default_rng(seed)
    X, Y = (np.float32(offset + rng.normal(size=(rows, 7))) for rows in (4, 5))
    plain = ((X[:, None] - Y) ** 2).sum(axis=2)
    np.testing.assert_allclose(squared_distances(X, Y), plain, atol=1e-4)


@given(st.integers(1, 300))
def test_the_inverse_factor_gives_the_inverse(size):
    rows = np.random.default_rng(size).normal(size=(size + 5, size))
    factor = inverse_factor(rows.T @ rows)
    np.testing.assert_allclose(factor.T @ factor @ rows.T @ rows, np.eye(size), atol=1e-8)
