"""A model in a Python program: it owns its data, can be pickled, and gives its outputs."""

import pickle

import numpy as np
import pandas
import pytest
from material import grey, photo, signs
from PIL import Image

import perceptron_cli as perceptron


def rows():
    return np.random.default_rng(0).normal(size=(20, 4))


def pictures():
    return np.array([photo(seed, 16, 16) for seed in range(6)])


def images():
    return [Image.fromarray(picture) for picture in pictures()]


def labels(count):
    return np.array(["a", "b"] * (count // 2))


def frame():
    return pandas.DataFrame(rows(), columns=[*"wxyz"])


# Each gives inputs, targets and options.
IN_MEMORY = {
    "pairs": lambda: (signs(0, 3, 20), signs(1, 3, 5), {}),
    "pairs in frames": lambda: (frame()[:3], frame()[3:6], {}),
    "rows": lambda: (rows(), labels(20), {}),
    "hidden units": lambda: (rows(), labels(20), {"hidden": 8}),
    "a number to predict": lambda: (rows(), rows().sum(axis=1), {"task": "regression"}),
    "frame": lambda: (frame(), labels(20), {}),
    "picture arrays": lambda: (pictures(), labels(6), {"hidden": "patches"}),
    "picture pairs": lambda: (pictures(), pictures()[::-1], {}),
    "pillow images": lambda: (images(), labels(6), {"hidden": "none"}),
    "own activation": lambda: (signs(0, 3, 20), signs(1, 3, 5), {"activation": np.arctan}),
}
IN_FILES = {
    "folders": lambda: ("samples/faces", "samples/names", {}),
    "folder of examples": lambda: ("samples/faces", None, {"hidden": "none"}),
    "table": lambda: ("samples/fruit.csv", None, {}),
}
SOURCES = IN_MEMORY | IN_FILES


def answers(model, cues):
    return [repr(answer) for answer in perceptron.recall(model, cues)]


def spoil(data):
    if isinstance(data, pandas.DataFrame):
        data.iloc[:, :] = 0.0
    elif isinstance(data, list):
        for image in data:
            image.paste(0, (0, 0, *image.size))
    else:
        data[:] = data[0]


@pytest.mark.parametrize("source", IN_MEMORY)
def test_changing_the_data_afterwards_does_not_change_the_model(source):
    inputs, targets, options = SOURCES[source]()
    model = perceptron.store(inputs, targets, **options)
    cues, _, _ = SOURCES[source]()
    expected = answers(model, cues)
    pickled = pickle.dumps(model)
    spoil(inputs)
    spoil(targets)
    assert pickle.dumps(model) == pickled
    assert answers(model, cues) == expected


@pytest.mark.parametrize("source", SOURCES)
def test_a_model_can_be_pickled_before_and_after_a_recall(source):
    inputs, targets, options = SOURCES[source]()
    model = perceptron.store(inputs, targets, **options)
    before = pickle.dumps(model)
    expected = answers(model, inputs)
    for pickled in (before, pickle.dumps(model)):
        assert answers(pickle.loads(pickled), inputs) == expected


@pytest.mark.parametrize("source", ["pairs", "hidden units", "picture arrays", "table"])
def test_a_trained_or_loaded_model_can_be_pickled(source):
    inputs, targets, options = SOURCES[source]()
    trained = perceptron.train(inputs, targets, epochs=2, **options)
    perceptron.save(trained, "w.npz")
    for model in (trained, perceptron.load("w.npz")):
        assert answers(pickle.loads(pickle.dumps(model)), inputs) == answers(model, inputs)


@pytest.mark.parametrize("activation", ["linear", "sigmoid"])
def test_the_output_of_a_memory_is_in_its_targets_own_values(activation):
    inputs, targets = signs(0, 3, 20), 100 * rows()[:3]
    model = perceptron.store(inputs, targets, activation=activation)
    outputs = [answer.output for answer in perceptron.recall(model, inputs)]
    np.testing.assert_allclose(outputs, targets, atol=0.01)


def test_the_output_of_a_memory_of_pictures_is_a_picture():
    model = perceptron.store("samples/faces", "samples/names")
    answer = perceptron.recall(model, "samples/faces")[0]
    np.testing.assert_allclose(answer.output, grey(f"samples/names/{answer.name}.png"), atol=1)


def test_the_output_of_a_recogniser_has_a_number_for_each_name():
    model = perceptron.store("samples/fruit.csv", hidden="none")
    for answer in perceptron.recall(model, "samples/new-fruit.csv", guess=True):
        assert answer.output.shape == (3,)
        assert model.names[answer.output.argmax()] == answer.name
