"""The squared hinge loss for large sets of pictures."""

import numpy as np

import perceptron_cli as perceptron
from perceptron_cli.core import hinge
from perceptron_cli.core.features import Features
from perceptron_cli.core.ridge import RidgeProblem
from perceptron_cli.listener import SILENT


def test_the_rounds_reach_the_minimum_that_gradient_descent_finds(monkeypatch):
    monkeypatch.setattr(hinge, "ROUNDS", 300)
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=300)
    H = (rng.normal(size=(300, 5)) + 2 * np.eye(3, 5)[labels]).astype(np.float32)
    T = np.eye(3, dtype=bool)[labels]
    kept_back = np.arange(280, 300)
    problem = RidgeProblem(Features.of(H), T, np.ones(300))
    layer, leave_out = hinge.solve_hinge(problem, 0.5 / hinge.RIDGE_FACTOR, kept_back, SILENT)

    W, b = np.zeros((3, 5)), np.zeros(3)
    for _ in range(5000):
        scores = H[:280] @ W.T + b
        errors = np.where(T[:280], np.minimum(scores - 1, 0), np.maximum(scores, 0)) * 300 / 280
        W -= 0.001 * (errors.T @ H[:280] + 0.5 * 5 * W)
        b -= 0.001 * errors.sum(axis=0)
    np.testing.assert_allclose(layer.run(H), H @ W.T + b, atol=0.03)
    np.testing.assert_allclose(leave_out.held_out(kept_back // 2), H[280:] @ W.T + b, atol=0.03)


def test_many_pictures_are_refined_unless_a_ridge_is_given(monkeypatch):
    monkeypatch.setattr("perceptron_cli.recogniser.linear.MANY_PICTURES", 1000)
    monkeypatch.setattr("perceptron_cli.recogniser.linear.VALIDATED_PICTURES", 200)
    rng = np.random.default_rng(0)
    labels = np.arange(1200) % 2
    pictures = rng.integers(0, 150, (1200, 8, 8), np.uint8)
    pictures[labels == 1, :, ::2] += 100
    outputs = []
    for ridge in (None, 0.01):
        model = perceptron.store(pictures, labels, hidden="patches:4", ridge=ridge)
        answers = perceptron.recall(model, pictures)
        assert [int(answer.name) for answer in answers] == labels.tolist()
        outputs.append(np.mean([answer.score for answer in answers]))
    assert outputs[0] > 1.02 > outputs[1]
