"""Model and array files: what they hold, and what happens when they are bad."""

import gzip
import io
import json
import pickle
import shutil
import tracemalloc
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from material import folder, idx, photo, save, save_pairs, signs
from PIL import Image

import perceptron_cli as perceptron
from perceptron_cli.errors import InputError
from perceptron_cli.read.arrays import parse_array

RELEASED = Path(__file__).parent / "data/released"
ANSWERS = {
    model: answers
    for file in sorted(RELEASED.glob("answers*.json"))
    for model, answers in json.loads(file.read_text()).items()
}


@pytest.fixture(params=ANSWERS)
def name(request):
    if "pretrained" in request.param:
        request.getfixturevalue("real_weights")
    if "faces" in request.param:
        request.getfixturevalue("face_weights")
    return request.param


def test_a_released_model_opens_and_answers_as_it_did(cli, name):
    kept = ANSWERS[name]
    cues = [RELEASED / cue for cue in kept["cues"]]
    records = cli.json("recall", RELEASED / name, *cues, kept["options"], code=None)
    if "estimates" in kept:
        estimates = [[record[key] for key in ("value", "low", "high")] for record in records]
        np.testing.assert_allclose(estimates, kept["estimates"], atol=0.02)
        return
    assert [record["name"] for record in records] == kept["names"]
    # OpenCV's kernels round differently from one processor to another.
    tolerance = 0.02 if "faces" in name else 2e-3
    assert [record["score"] for record in records] == pytest.approx(kept["scores"], abs=tolerance)
    chances = kept.get("probabilities", [None] * len(records))
    assert [record["probability"] for record in records] == pytest.approx(chances, abs=2e-3)
    assert cli.json("inspect", RELEASED / name)[0]["name_list"]


@given(
    st.integers(0, 99),
    st.sampled_from(["exact", "hebb", "online"]),
    st.sampled_from(["none", "patches:8", "6"]),
    st.booleans(),
)
def test_saving_and_loading_changes_no_answer(seed, rule, hidden, pairs):
    shutil.rmtree("in", ignore_errors=True)
    names = "abcdef"[: 6 if pairs else 3]
    files = (
        [f"{name}.png" for name in names]
        if pairs
        else [f"{n}/{i}.png" for n in names for i in "12"]
    )
    folder("in/faces", files, seed, width=9, height=8)
    folder("in/cards", [f"{name}.png" for name in names], seed + 9, width=9, height=5)
    options = {"epochs": 3} if rule == "online" else {"rule": rule}
    make = perceptron.train if rule == "online" else perceptron.store
    model = make("in/faces", "in/cards", hidden=hidden, **options)
    perceptron.save(model, "w.npz")
    loaded, cues = perceptron.load("w.npz"), np.array([photo(seed + n, 9, 8) for n in range(9)])
    assert perceptron.recall(loaded, cues) == perceptron.recall(model, cues)
    assert loaded.summary() == model.summary()


def test_a_released_model_is_whole_when_saved_again(cli, name):
    perceptron.save(perceptron.load(RELEASED / name), "new.npz")
    cues = [RELEASED / cue for cue in ANSWERS[name]["cues"]]
    for command, rest in (("recall", [*cues, ANSWERS[name]["options"]]), ("inspect", [])):
        old, new = (cli.json(command, m, *rest, code=None) for m in (RELEASED / name, "new.npz"))
        assert old == new


def test_the_file_is_small_plain_and_private(cli):
    exif = Image.Exif()
    exif[0x013B] = "a-photographer"
    save("secret-folder/a.jpg", photo(0, 96, 96), exif=exif)
    cli("store", Path("secret-folder").absolute(), "secret-folder -o model")
    assert b"secret-folder" not in Path("model").read_bytes()
    assert b"a-photographer" not in Path("model").read_bytes()
    assert Path("model").stat().st_size < 3 * 96 * 96
    with np.load("model", allow_pickle=False) as arrays:
        assert dict(arrays)["format_version"] == 3


def archive(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


@pytest.mark.parametrize("command", ["recall {} samples/face.png", "inspect {}", "forget {} cat"])
@pytest.mark.parametrize(
    "cause", ["empty", "cut off", "pickle", "pickled", "foreign", "newer", "version -3", "damaged"]
)
def test_a_bad_model_is_refused_saying_which(cli, memory, command, cause):
    whole, arrays = Path(memory).read_bytes(), dict(np.load(memory))
    bad = {
        "empty": b"",
        "cut off": whole[:-100],
        "pickle": pickle.dumps([1]),
        "pickled": archive(W=np.array([{}])),
        "foreign": archive(W=np.eye(2)),
        "newer": archive(**arrays | {"format_version": 4}),
        "version -3": archive(**arrays | {"format_version": -3}),
        "damaged": whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:],
    }
    Path("bad.npz").write_bytes(bad[cause])
    cli.refuses(command.format("bad.npz"), saying=["bad.npz", cause])


def test_an_output_never_replaces_an_input_or_a_strange_file(cli):
    files = save_pairs(signs(0, 2, 5), signs(1, 2, 5))
    Path("notes.npz").write_text("mine")
    cli.refuses("store", files, "-o x.npy", saying="one of the inputs")
    cli.refuses("train", files, "-o notes.npz", saying="not a model")
    assert (Path("notes.npz").read_text(), np.load("x.npy").shape) == ("mine", (2, 5))


def test_a_missing_or_read_only_folder_is_refused_before_the_work(cli):
    cli.refuses("store not-read -o gone/w.npz", saying="folder gone does not exist")
    Path("shut").mkdir(0o555)
    cli.refuses("store not-read -o shut/w.npz", saying="read-only")


def test_replacing_a_model_keeps_its_permissions_and_links(cli, memory):
    Path(memory).chmod(0o600)
    Path("link.npz").symlink_to(memory)
    cli("forget link.npz cat")
    assert Path(memory).stat().st_mode & 0o777 == 0o600
    assert cli.json("inspect w.npz")[0]["names"] == 7


def test_a_header_that_claims_too_much_is_refused(cli, memory):
    Path("big.idx").write_bytes(bytes([0, 0, 8, 3]) + b"\x7f\xff\xff\xff" * 3)
    with open("big.npy", "wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f8", "fortran_order": False, "shape": (10**9, 10**9)}
        )
    for name in ("big.idx", "big.npy"):
        cli.refuses("store", name, name, "-o x.npz", saying=[name, "claims"])
        cli.refuses("recall w.npz", name, saying="claims")
    with zipfile.ZipFile(memory) as old, zipfile.ZipFile("bad.npz", "w") as new:
        for name in old.namelist():
            new.writestr(
                name, Path("big.npy").read_bytes() if name == "inputs.npy" else old.read(name)
            )
    cli.refuses("inspect bad.npz", saying="claims")


@pytest.mark.parametrize(
    ("inputs", "targets", "cause"),
    [
        (np.array([[1, 2], [3, np.nan]]), np.eye(2), "row 1"),
        (np.eye(3), np.eye(2), "(3, 3)"),
        (np.eye(2), np.array([0.5, 1.5]), "(M, 1)"),
        (np.array([[{}], [{}]]), np.eye(2), "pickled"),
    ],
)
def test_bad_arrays_are_refused(cli, inputs, targets, cause):
    cli.refuses("store", save_pairs(inputs, targets), "-o w.npz", saying=cause)


@pytest.mark.filterwarnings("ignore:.*created on Python 2")
@settings(max_examples=500)
@given(st.booleans(), st.integers(0, 140), st.binary(max_size=4), st.integers(0, 4))
def test_a_mutated_array_file_gives_an_array_or_a_clear_error(npy, place, inserted, removed):
    array, file = photo(0, 3, 2), io.BytesIO()
    np.save(file, array)
    data = file.getvalue() if npy else idx(array)
    place %= len(data)
    data = data[:place] + inserted + data[place + removed :]
    with suppress(InputError):
        assert parse_array(data, "a").nbytes < len(data)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(max_examples=500)
@given(
    st.sampled_from(sorted(ANSWERS.keys() - {"v2-pretrained.npz"})),
    st.booleans(),
    st.integers(0, 9999),
    st.sampled_from(
        [None, True, -1, 0, 3, 1e300, "", "inputs", "layer0.weights", "table", [], [1], {}]
    ),
)
def test_a_mutated_model_gives_answers_or_a_clear_error(cli, name, anew, place, value):
    perceptron.save(perceptron.load(RELEASED / name), "anew.npz")
    arrays = dict(np.load("anew.npz" if anew else RELEASED / name))
    description = json.loads(arrays["perceptron"].item())
    parent, key = (found := list(places(description)))[place % len(found)]
    parent[key] = value
    np.savez("w.npz", **arrays | {"perceptron": json.dumps(description).encode()})
    cues = [RELEASED / cue for cue in ANSWERS[name]["cues"]]
    for line in (["recall w.npz", *cues], ["inspect w.npz"]):
        result = cli(*line, code=None)
        assert result.out if result.code < 2 else "error: " in result.err


@pytest.mark.parametrize("source", ["faces samples/names", "album --hidden patches:8", "fruit.csv"])
def test_no_forged_size_in_a_model_takes_much_memory(cli, source):
    cli(f"store samples/{source} -o w.npz")
    arrays = dict(np.load("w.npz"))
    description = json.loads(arrays["perceptron"].item())
    # The first items of a long list stand for the rest.
    sizes = [
        (parent, key)
        for parent, key in places(description)
        if type(parent[key]) is int and (isinstance(key, str) or key < 2)
    ]
    for parent, key in sizes:
        true_size = parent[key]
        parent[key] = 20_000_000
        np.savez("forged.npz", **arrays | {"perceptron": json.dumps(description).encode()})
        parent[key] = true_size
        tracemalloc.start()
        with suppress(InputError):
            perceptron.load("forged.npz")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 20_000_000, key


def test_gzip_is_measured_before_it_is_unpacked(cli, monkeypatch):
    monkeypatch.setattr("perceptron_cli.files.UNPACKED_AT_ONCE", 100)
    Path("a.gz").write_bytes(gzip.compress(Path("samples/fruit.csv").read_bytes()))
    assert cli.json("store a.gz -o w.npz")[0]["examples"] == 120
    monkeypatch.setattr("perceptron_cli.limits.FILE_BYTES", 2000)
    cli.refuses("store a.gz -o w.npz", saying="when unpacked")


def test_a_version_2_memory_keeps_the_second_look_of_its_release():
    fox = Image.open(RELEASED / "fox.png")
    cues = [fox.rotate(degrees, Image.Resampling.BILINEAR) for degrees in (8, 15, 90)]
    answers = perceptron.recall(perceptron.load(RELEASED / "v2-memory.npz"), cues)
    scores_in_release_2 = [0.092702, 0.027611, 0.021922]
    assert [answer.score for answer in answers] == pytest.approx(scores_in_release_2, abs=1e-3)
