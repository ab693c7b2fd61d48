"""The Python interface."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas
import pytest
from material import grey
from PIL import Image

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


def scores(model, cues):
    """Rows that are answered in other company are summed in another order, and may round apart."""
    answers = perceptron.recall(model, cues)
    return [(answer.name, round(answer.score, 3)) for answer in answers]


def test_a_data_frame_is_read_as_its_csv_file_is():
    fruit = pandas.read_csv("samples/fruit.csv")
    model, inputs = perceptron.store("samples/fruit.csv"), fruit.drop(columns="fruit")
    expected = scores(model, "samples/fruit.csv")
    assert scores(model, inputs[inputs.columns[::-1]]) == expected
    assert scores(model, inputs.iloc[[5, 2]]) == [expected[5], expected[2]]
    gappy = scores(model, inputs.reindex([-1, 0, -2, 1]))
    assert (len(gappy), gappy[1::2]) == (4, expected[:2])
    row = fruit[fruit.columns[::-1]].iloc[3]
    assert scores(model, row) == scores(model, dict(row)) == [expected[3]]


def test_a_data_frame_may_have_any_kinds_of_column_and_numbers_for_titles():
    frame = pandas.DataFrame(ROWS).assign(
        day=pandas.date_range("2024-01-01", periods=60, tz="UTC"),
        odd=np.arange(60) % 2 == 1,
        kind=pandas.Categorical(["u", "v", None] * 20),
    )
    model = perceptron.store(frame, LABELS)
    assert model.input_shape == (8,)
    assert [answer.name for answer in perceptron.recall(model, frame)] == LABELS
    model = perceptron.store(pandas.DataFrame(ROWS), LABELS)
    assert [answer.name for answer in perceptron.recall(model, ROWS)] == LABELS


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "L", "CMYK"])
def test_an_image_is_read_as_its_file_is(mode):
    model, face = perceptron.store("samples/faces"), Image.open("samples/face.png")
    face.convert("RGB").convert(mode).save("face.tif")
    image, larger = Image.open("face.tif"), face.resize((200, 190))
    assert scores(model, image) == scores(model, "face.tif")
    assert [name for name, _ in scores(model, [image, larger, "face.tif"])] == ["fox"] * 3


def test_an_array_with_alpha_is_one_picture_on_white():
    ink = 255 - grey("samples/face.png")
    picture = np.dstack([np.zeros_like(ink)] * 3 + [ink]) / 255
    assert scores(perceptron.store("samples/faces"), picture) == [
        ("fox", pytest.approx(1, abs=1e-4))
    ]


def test_tiny_pictures_are_not_taken_for_channels():
    pictures = np.repeat(np.eye(4, dtype=np.uint8)[:, None] * 255, 5, axis=1)
    model = perceptron.store(pictures, list("abcd"), size=(8, 10))
    assert [name for name, _ in scores(model, pictures)] == list("abcd")


def test_pictures_may_be_listed_with_their_labels():
    paths = sorted(Path("samples/album").glob("*/*"))
    labels, cues = [path.parent.name for path in paths], "samples/unseen"
    assert scores(perceptron.store(paths, labels), cues) == scores(
        perceptron.store("samples/album"), cues
    )
    images = [Image.open(path).resize((90 + n % 3, 90)) for n, path in enumerate(paths)]
    assert perceptron.evaluate(perceptron.store(images, labels), cues).accuracy > 0.9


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
        lambda: perceptron.save(
            perceptron.store("samples/faces"), shutil.copy("samples/face.png", ".")
        ),
        lambda: perceptron.store(["samples/face.png"] * 2, ["fox"]),
        lambda: perceptron.store(pandas.DataFrame({"a": [1, "x", 2.5], "y": list("aba")})),
        lambda: perceptron.store(pandas.DataFrame({"a": [], "y": []})),
        lambda: perceptron.store(pandas.DataFrame(ROWS, columns=list("aab")), LABELS),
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


def test_your_own_activation_is_given_nothing_but_the_fields_of_cues():
    def scaled(fields):
        return fields / np.abs(fields).max()

    model = perceptron.store("samples/faces", activation=scaled)
    assert perceptron.evaluate(model, "samples/faces").accuracy == 1
