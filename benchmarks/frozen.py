"""Accuracy with default settings, against the figures that are frozen in frozen.json.

Every row is measured on the same random draws as its frozen figures, so the difference between
the two has little noise. The noise that it has is printed beside it, as two standard errors.

BENCHMARK_ROWS=regex runs only the matching rows. BENCHMARK_FREEZE=1 replaces the frozen figures.
"""

import json
import os
import re
import shutil
from functools import cache, partial
from pathlib import Path
from unittest import mock

import material
import numpy as np
import pandas
from harness import header, row
from peers.idx import read_idx

import perceptron_cli as perceptron

FROZEN = Path(os.environ.get("BENCHMARK_FROZEN", Path(__file__).with_suffix(".json")))
MEASURES = ("Best guess right", "Named rightly", "Named wrongly", "Strangers named")
TABLES = ("iris", "wine", "sonar", "banknote", "penguins", "car", "segment", "pima", "automobile")


@cache
def orl_files():
    return [sorted((material.DATA / f"orl/s{person}").iterdir()) for person in range(1, 41)]


@cache
def flower_files():
    folders = sorted(path for path in (material.DATA / "flowers").iterdir() if path.is_dir())
    return [sorted(folder.iterdir()) for folder in folders]


@cache
def digit_files():
    pictures, labels = map(read_idx, material.MNIST)
    material.nested_folder("digits", [pictures[labels == digit][:800] for digit in range(10)])
    return [sorted(Path(f"digits/s{digit}").resolve().iterdir()) for digit in range(10)]


def linked(files_of_each_name, flat):
    """Lay files out as a flat folder with one for each name, or with a sub-folder for each."""
    shutil.rmtree("stored", ignore_errors=True)
    for name, files in enumerate(files_of_each_name):
        for number, file in enumerate(files):
            link = Path(f"stored/n{name}{'' if flat else f'/{number}'}{file.suffix}")
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file)
    return "stored"


def shares(answers, truth, stranger_answers=()):
    """Return the `MEASURES` of one draw."""
    truth = np.array(truth, str)
    right = np.array([answer.best for answer in answers]) == truth
    named = np.array([answer.name is not None for answer in answers])
    strangers = [answer.name is not None for answer in stranger_answers]
    return [
        right.mean(),
        (right & named).mean(),
        (~right & named).mean(),
        np.mean(strangers) if strangers else None,
    ]


def folder(files, counts, rng, *, flat=False, make=perceptron.store):
    """Store `counts` pictures of some names. Up to ten of the other names are strangers."""
    kinds = [[kind[n] for n in rng.permutation(len(kind))] for kind in files()]
    kinds = [kinds[name] for name in rng.permutation(len(kinds))]
    model = make(linked([kinds[name][:count] for name, count in enumerate(counts)], flat))
    new = [kinds[name][count:][-30:] for name, count in enumerate(counts)]
    cues = [file for kind in new for file in kind]
    truth = [f"n{name}" for name, kind in enumerate(new) for _ in kind]
    strangers = [file for kind in kinds[len(counts) :][:10] for file in kind[:30]]
    return shares(perceptron.recall(model, cues), truth, perceptron.recall(model, strangers))


def with_no_network(work, rng):
    nowhere = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": "empty", "PERCEPTRON_WEIGHTS": "empty"}
    with mock.patch.dict(os.environ, nowhere):
        return work(rng)


def digit_arrays(count, rng, make=perceptron.store):
    pictures, labels = map(read_idx, material.MNIST)
    order = rng.permutation(len(labels))
    stored, new = order[:count], order[-2000:]
    return shares(
        perceptron.recall(make(pictures[stored], labels[stored]), pictures[new]), labels[new]
    )


@cache
def frame_and_labels(name):
    titled = name not in ("iris", "wine", "sonar", "banknote")
    frame = pandas.read_csv(material.DATA / f"tables/{name}.csv", header=0 if titled else None)
    return frame, frame.pop("species" if name == "penguins" else frame.columns[-1]).to_numpy(str)


def table(name, rng, counts=None, make=perceptron.store):
    """Store seven tenths of each name's rows, or else `counts` of them, and name the others."""
    frame, labels = frame_and_labels(name)
    kinds = [rng.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels)]
    counts = counts or [round(0.7 * len(kind)) for kind in kinds]
    stored = np.concatenate([kind[:count] for kind, count in zip(kinds, counts, strict=True)])
    stored, new = rng.permutation(stored), np.delete(np.arange(len(labels)), stored)
    model = make(frame.iloc[stored], labels[stored])
    return shares(perceptron.recall(model, frame.iloc[new]), labels[new])


def adult(rng):
    stored, new = (material.DATA / f"tables/adult-{part}.csv.gz" for part in ("train", "test"))
    model = perceptron.store(stored, seed=int(rng.integers(1000)))
    return shares(perceptron.recall(model, new), pandas.read_csv(new).iloc[:, -1].str.strip())


people, digits, flowers = (partial(folder, f) for f in (orl_files, digit_files, flower_files))

# Each row's title, its number of draws, and the function that measures one draw.
ROWS = [
    ("ORL, a memory of 30 people", 10, partial(people, [1] * 30, flat=True)),
    ("ORL, a memory of 5 people", 20, partial(people, [1] * 5, flat=True)),
    ("ORL, 30 people, 2 photos each", 10, partial(people, [2] * 30)),
    ("ORL, 30 people, 5 photos each", 10, partial(people, [5] * 30)),
    ("ORL, 10 people, 1 photo each", 20, partial(people, [1] * 10)),
    ("ORL, the same but 8 of one", 20, partial(people, [8] + [1] * 9)),
    ("ORL, 3 people, 3 photos each", 20, partial(people, [3] * 3)),
    ("ORL, 1 person, 5 photos", 20, partial(people, [5])),
    ("ORL, `train`, 30 people, 5 each", 4, partial(people, [5] * 30, make=perceptron.train)),
    ("MNIST, a memory of 5 digits", 20, partial(digits, [1] * 5, flat=True)),
    ("MNIST, 5 digits, 5 each", 10, partial(digits, [5] * 5)),
    ("MNIST, the same but 700 of one", 6, partial(digits, [700] + [5] * 4)),
    ("MNIST, 2 digits, 300 each", 6, partial(digits, [300] * 2)),
    ("MNIST, an array of 30", 10, partial(digit_arrays, 30)),
    ("MNIST, an array of 300", 6, partial(digit_arrays, 300)),
    ("MNIST, an array of 5,000", 3, partial(digit_arrays, 5000)),
    ("MNIST, `train`, an array of 5,000", 3, partial(digit_arrays, 5000, make=perceptron.train)),
    ("flowers, a memory of 5", 6, partial(flowers, [1] * 5, flat=True)),
    ("flowers, 3 kinds, 3 each", 6, partial(flowers, [3] * 3)),
    ("flowers, 10 each", 4, partial(flowers, [10] * 5)),
    ("flowers, 30 of two kinds and 2 of two", 4, partial(flowers, [30, 30, 2, 2])),
    ("flowers, 30 each, no network", 4, partial(with_no_network, partial(flowers, [30] * 5))),
    *((f"table, {name}", 8, partial(table, name)) for name in TABLES),
    ("table, iris, 3 rows of each", 20, partial(table, "iris", counts=[3] * 3)),
    ("table, wine, 5 rows of each", 20, partial(table, "wine", counts=[5] * 3)),
    ("table, sonar, 15 rows of each", 20, partial(table, "sonar", counts=[15] * 2)),
    ("table, banknote, 300 rows and 8", 8, partial(table, "banknote", counts=[300, 8])),
    ("table, `train`, wine", 8, partial(table, "wine", make=perceptron.train)),
    ("table, Adult", 2, adult),
]


def compared(now, then):
    """Describe one measure's draws, and how far they are from the frozen ones."""
    if now[0] is None:
        return ""
    if then is None:
        return f"{np.mean(now):.1%}"
    changes = 100 * (np.array(now) - then)
    noise = 2 * changes.std(ddof=1) / len(changes) ** 0.5
    return f"{np.mean(now):.1%} ({changes.mean():+.1f} ± {noise:.1f})"


def frozen():
    figures = json.loads(FROZEN.read_text()) if FROZEN.exists() else {}
    header("Stored", *MEASURES, "Worst draw: best guess; strangers")
    for title, draws, work in ROWS:
        if not re.search(os.environ.get("BENCHMARK_ROWS", ""), title):
            continue
        seeds = range(material.FIRST_SEED, material.FIRST_SEED + draws)
        results = [work(np.random.default_rng(seed)) for seed in seeds]
        measures = [[x and round(float(x), 4) for x in own] for own in zip(*results, strict=True)]
        worst = f"{min(measures[0]):.1%}"
        if measures[3][0] is not None:
            worst += f"; {max(measures[3]):.0%}"
        row(title, *map(compared, measures, figures.get(title, [None] * len(MEASURES))), worst)
        if os.environ.get("BENCHMARK_FREEZE"):
            figures[title] = measures
            lines = [f"{json.dumps(key)}: {json.dumps(own)}" for key, own in figures.items()]
            FROZEN.write_text("{\n" + ",\n".join(lines) + "\n}\n")
