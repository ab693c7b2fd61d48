"""Accuracy floors, with default settings, on the real data that scikit-learn ships."""

import numpy as np
import pytest
from sklearn import datasets

import perceptron_cli as perceptron


def digits():
    data = datasets.load_digits()
    return data.images, data.target


def wine():
    return datasets.load_wine(return_X_y=True)


def tumours():
    return datasets.load_breast_cancer(return_X_y=True)


def accuracies(make, data, each_name):
    """Learn so many examples of each name, and name all the others, in several random draws."""
    inputs, labels = data()
    draws = 5 if len(labels) > 1000 else 20  # A small set is quick, and its draws differ more.
    for seed in range(draws):
        rng = np.random.default_rng(seed)
        rows = [rng.permutation(np.flatnonzero(labels == name)) for name in np.unique(labels)]
        stored = np.concatenate([own[:each_name] for own in rows])
        new = np.concatenate([own[each_name:] for own in rows])
        model = make(inputs[stored], labels[stored])
        yield perceptron.evaluate(model, inputs[new], labels[new]).accuracy


@pytest.mark.parametrize(
    ("make", "data", "each_name", "mean", "worst"),
    [
        (perceptron.store, digits, 50, 0.98, 0.975),
        (perceptron.store, digits, 3, 0.81, 0.77),
        (perceptron.train, digits, 50, 0.93, 0.92),
        (perceptron.store, wine, 30, 0.94, 0.86),
        (perceptron.store, wine, 5, 0.92, 0.85),
        (perceptron.store, tumours, 15, 0.91, 0.85),
        (perceptron.store, tumours, 100, 0.96, 0.93),
    ],
)
def test_accuracy_stays_above_its_floor(make, data, each_name, mean, worst):
    draws = list(accuracies(make, data, each_name))
    assert np.mean(draws) >= mean
    assert min(draws) >= worst
