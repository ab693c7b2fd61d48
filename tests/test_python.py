"""The Python interface."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from material import grey

import perceptron_cli as perceptron

ROWS = np.random.default_rng(0).normal(size=(60, 3)) + np.repeat([[0], [6]], 30, axis=0)
LABELS = ["low"] * 30 + ["high"] * 30


def test_results_have_the_fields_of_the_commands(cli):
    (stored,) = cli.json("store samples/album -o w.npz")
    model = perceptron.store(Path("samples/album"))
    for key in stored.keys() - {"model", "names", "input_shape"}:
        assert getattr(model, key) == stored[key]
    answers = perceptron.recall(model, ["samples/face.png", Path("samples/cues")])
    records = cli.json("recall w.npz samples/face.png samples/cues", code=1)
    assert [
        {key: getattr(a, key) for key in r} for a, r in zip(answers, records, strict=True)
    ] == records
    (record,) = cli.json("evaluate w.npz samples/unseen")
    result = perceptron.evaluate(model, "samples/unseen")
    assert {key: getattr(result, key) for key in record} == record


@pytest.mark.parametrize("make", [perceptron.store, perceptron.train])
def test_arrays_and_lists_make_a_recogniser(make):
    model = make(ROWS.tolist(), np.array(LABELS, object), hidden=20, seed=np.int64(1))
    perceptron.save(model, "w.npz")
    assert [a.name for a in perceptron.recall(perceptron.load("w.npz"), ROWS)] == LABELS
    assert perceptron.recall(model, [6, 6, 6])[0].name == "high"
    assert [r.noise for r in perceptron.evaluate(model, ROWS, LABELS, noise=[0, 0.5])] == [0, 0.5]


def test_add_and_forget_leave_the_old_model_as_it_was():
    model = perceptron.store("samples/faces")
    changed = perceptron.forget(perceptron.add(model, "samples/more/faces"), "fox")
    cues = np.array([grey("samples/face.png"), grey("samples/more/faces/pig.png")])
    assert [answer.name for answer in perceptron.recall(model, cues)] == ["fox", None]
    assert [answer.name for answer in perceptron.recall(changed, cues)] == [None, "pig"]


def test_a_function_is_an_activation():
    model = perceptron.store("samples/faces", activation=np.positive)
    assert perceptron.recall(model, "samples/face.png")[0].name == "fox"
    perceptron.save(model, "w.npz")
    with pytest.raises(perceptron.InputError, match="own activation"):
        perceptron.recall(perceptron.load("w.npz"), "samples/face.png")
    assert perceptron.recall(perceptron.load("w.npz"), "samples/face.png", activation=np.positive)


@pytest.mark.parametrize(
    "call",
    [
        lambda: perceptron.load("gone.npz"),
        lambda: perceptron.store("samples/faces", rule="best"),
        lambda: perceptron.store([[1, 2], [3]], "ab"),
        lambda: perceptron.store(ROWS, LABELS[1:]),
        lambda: perceptron.store(ROWS, [None, *LABELS[1:]]),
        lambda: perceptron.recall("w.npz", ROWS),
        lambda: perceptron.store(ROWS * np.nan, LABELS),
        lambda: perceptron.train(ROWS, LABELS, epochs=0.5),
        lambda: perceptron.recall(perceptron.store("samples/faces"), "gone.png"),
        lambda: perceptron.save(perceptron.store("samples/faces"), "samples/face.png"),
    ],
)
def test_bad_input_raises_an_input_error_and_prints_nothing(call, capsys):
    with pytest.raises(perceptron.InputError):
        call()
    assert capsys.readouterr() == ("", "")


def test_nothing_global_changes_and_numpy_waits():
    script = f"""
import sys, warnings
import perceptron_cli as perceptron
assert "numpy" not in sys.modules
import numpy
from PIL import Image
Image.init()
def state():
    return warnings.filters[:], Image.MAX_IMAGE_PIXELS, [*Image.OPEN], numpy.geterr(), sys.path[:]
before = state()
model = perceptron.store("samples/faces", "samples/names")
perceptron.recall(model, ["samples/cues", {str(Path(__file__).parent / "data/fox.heic")!r}])
assert state() == before
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
