"""Accuracy through the command line, as means over random splits, beside the peers."""

import shutil

import cv2
import material
import numpy as np
from harness import accuracy, header, ours, records, row, run
from peers.idx import read_idx
from sklearn.linear_model import Perceptron
from sklearn.svm import SVC

SPLITS = range(material.FIRST_SEED, material.FIRST_SEED + 20)
COLUMNS = ("Work", "Ours", "Peers")


def _shuffled_orl(seed):
    rng = np.random.default_rng(seed)
    shutil.rmtree("split", ignore_errors=True)
    return np.array([rng.permutation(photos) for photos in rng.permutation(material.orl())])


def _lbph(stored, cues):
    """Return the name and the distance for each cue. Both arrays are (people, photos, H, W)."""
    recogniser = cv2.face.LBPHFaceRecognizer_create()
    recogniser.train(list(np.concatenate(stored)), _labels(stored))
    return np.array([recogniser.predict(cue) for cue in np.concatenate(cues)]).T


def _labels(people):
    return np.repeat(np.arange(len(people)), people.shape[1])


def _rows(pictures):
    return pictures.reshape(-1, pictures.shape[-2] * pictures.shape[-1]) / 255


def faces():
    header(*COLUMNS)
    for kept in (5, 2):
        results = []
        for seed in SPLITS:
            stored, new = np.split(_shuffled_orl(seed), [kept], axis=1)
            run(ours("store", material.nested_folder("split/stored", stored), "-o", "m.npz"))
            svc = SVC(kernel="linear").fit(_rows(stored), _labels(stored))
            results.append(
                (
                    accuracy("m.npz", material.nested_folder("split/new", new)),
                    svc.score(_rows(new), _labels(new)),
                    np.mean(_lbph(stored, new)[0] == _labels(new)),
                )
            )
        own, svc, lbph = np.mean(results, axis=0)
        row(
            f"ORL, {kept} photos stored, {10 - kept} new, `--guess`",
            f"{own:.1%}",
            f"SVC {svc:.1%}, LBPH {lbph:.1%}",
        )


def _covered(pictures, top, bottom, greys):
    covered = pictures.copy()
    covered[:, top:bottom] = greys
    return covered


def _shifted(pictures, rng):
    steps = [(0, 4), (4, 0), (0, -4), (-4, 0), (4, 4)]
    return np.array([np.roll(p, steps[rng.integers(5)], (0, 1)) for p in pictures])


DAMAGE = {
    "50% speckle": lambda p, rng: np.where(
        rng.random(p.shape) < 0.5, 255 * rng.integers(2, size=p.shape), p
    ),
    "lower half black": lambda p, rng: _covered(p, 56, 112, 0),
    "lower half in any grey": lambda p, rng: _covered(
        p, 56, 112, rng.integers(256, size=(len(p), 1, 1))
    ),
    "eyes covered": lambda p, rng: _covered(p, 38, 60, rng.integers(256, size=(len(p), 1, 1))),
    "shifted 4 pixels": _shifted,
    "half brightness": lambda p, rng: p // 2,
}


def repair():
    header("Memory of 30 ORL faces", "Named rightly", "Strangers named", "Right with `--raw`")
    results = {name: [] for name in DAMAGE}
    for seed in SPLITS[:10]:
        people, rng = _shuffled_orl(seed), np.random.default_rng(seed)
        run(ours("store", material.flat_folder("split/stored", people[:30, 0]), "-o", "m.npz"))
        cues = np.concatenate([people[:30, 0], *people[30:, :3]])
        for name, damage in DAMAGE.items():
            folder = material.flat_folder("split/cues", damage(cues, rng).astype(np.uint8))
            own, raw = (
                np.array([r["name"] or "" for r in records("recall", "m.npz", folder, *options)])
                for options in ((), ("--raw",))
            )
            truth = [f"s{number}" for number in range(30)]
            results[name].append(
                (np.mean(own[:30] == truth), np.mean(own[30:] != ""), np.mean(raw[:30] == truth))
            )
    for name, shares in results.items():
        row(name, *(f"{share:.1%}" for share in np.mean(shares, axis=0)))


def digits():
    header(*COLUMNS)
    pictures, labels = map(read_idx, material.MNIST)
    errors = []
    for seed in SPLITS[:5]:
        stored, new = np.split(np.random.default_rng(seed).permutation(10_000), 2)
        for name, rows in (("stored", stored), ("new", new)):
            np.save(f"{name}-x.npy", pictures[rows])
            np.save(f"{name}-y.npy", labels[rows])
        run(ours("store", "stored-x.npy", "stored-y.npy", "-o", "m.npz"))
        svc = SVC(C=10).fit(_rows(pictures[stored]), labels[stored])
        errors.append(
            (
                1 - accuracy("m.npz", "new-x.npy", "new-y.npy"),
                1 - svc.score(_rows(pictures[new]), labels[new]),
            )
        )
    own, svc = np.mean(errors, axis=0)
    row("MNIST, 5,000 stored and 5,000 new", f"{own:.2%} errors", f"SVC {svc:.2%} errors")


def rosenblatt():
    """`trace --update sign` takes the steps of scikit-learn's Perceptron."""
    same = 0
    for seed in SPLITS:
        rng = np.random.default_rng(seed)
        X, y = rng.integers(-9, 10, (30, 3)), rng.choice([-1, 1], 30)
        np.savetxt("rows.csv", np.column_stack([X, y]), "%d", ",")
        (own,) = records("trace", "rows.csv", "--update", "sign", "--epochs", 9)
        other = Perceptron(shuffle=False, max_iter=9, tol=None).fit(X, y)
        same += [*own["weights"], own["bias"]] == [*other.coef_[0], *other.intercept_]
    print(
        f"\n`trace --update sign` ends on Perceptron's weights for {same} of {len(SPLITS)} tables."
    )
