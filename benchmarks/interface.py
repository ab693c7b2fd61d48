"""The Python interface: whole scripts, and single calls in a program that is already running."""

import statistics
import time
import timeit

import material
import numpy as np
from harness import duration, faster, header, peer, race, row
from peers.idx import read_idx
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Perceptron
from sklearn.svm import SVC
from speed import COLUMNS

import perceptron_cli as perceptron


def _rows(count):
    """Twenty columns, of which three decide the label, and not by a line."""
    X = np.random.default_rng(count).normal(size=(count, 20))
    return X, (X[:, 0] * X[:, 1] + X[:, 2] > 0).astype(int)


def scripts():
    header(*COLUMNS)
    digits, labels = map(read_idx, material.MNIST)
    fashion = [read_idx(path) for path in (*material.TRAIN, *material.TEST)]
    for job, what, arrays in (
        ("store", "200 rows", (*_rows(200), *_rows(1000))),
        ("store", "20,000 rows", (*_rows(20_000), *_rows(1000))),
        ("store", "5,000 digits", (digits[::2], labels[::2], digits[1::2], labels[1::2])),
        ("train", "Fashion-MNIST", fashion),
    ):
        np.savez("arrays.npz", *arrays)
        runs = race(*(peer("script", who, job, "arrays.npz") for who in ("ours", "sklearn")))
        beside = "SVC" if job == "store" else "Perceptron"
        faster(f"`{job}` and `recall`, {what}", beside, *runs, [run.output for run in runs])


def calls():
    header("Call", "Ours", "scikit-learn")
    (X, y), (new, _) = _rows(2000), _rows(10_000)
    photos, people = material.orl()[:, :5].reshape(200, 112, 92), np.arange(200) // 5
    pixels = photos.reshape(200, -1) / np.float32(255)
    model, album = perceptron.store(X, y), perceptron.store(photos, people)
    svc, faces = SVC().fit(X, y), SVC().fit(pixels, people)
    for call, *works in (
        ("`store`, 2,000 rows", lambda: perceptron.store(X, y), lambda: SVC().fit(X, y)),
        (
            "`store`, 2,000 rows, beside a random forest",
            lambda: perceptron.store(X, y),
            lambda: RandomForestClassifier(n_jobs=2).fit(X, y),
        ),
        (
            "`train`, 2,000 rows, 5 epochs",
            lambda: perceptron.train(X, y, epochs=5),
            lambda: Perceptron(max_iter=5, tol=None).fit(X, y),
        ),
        (
            "`recall`, one row",
            lambda: perceptron.recall(model, new[:1]),
            lambda: svc.predict(new[:1]),
        ),
        ("`recall`, 10,000 rows", lambda: perceptron.recall(model, new), lambda: svc.predict(new)),
        (
            "`store`, 200 photos",
            lambda: perceptron.store(photos, people),
            lambda: SVC().fit(pixels, people),
        ),
        (
            "`recall`, one photo",
            lambda: perceptron.recall(album, photos[:1]),
            lambda: faces.predict(pixels[:1]),
        ),
    ):
        row(call, *map(duration, map(_median_seconds, works)))


def _median_seconds(work):
    time.sleep(0.5)  # The other side's BLAS threads spin for a while, and would be in the way.
    return statistics.median(timeit.repeat(work, number=1, repeat=9))
