"""Colour photos and handwriting, beside the peers. The pretrained peers need PyTorch."""

import os
import shutil
import tarfile
from functools import cache
from pathlib import Path
from unittest import mock

import cv2
import material
import numpy as np
from harness import header, peer, row, run
from peers.idx import read_idx
from PIL import Image
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

import perceptron_cli as perceptron

SEEDS = range(material.FIRST_SEED, material.FIRST_SEED + 3)
# With no folder of weights, an empty cache and no hub, the pretrained layer cannot be had.
NO_NETWORK = {"PERCEPTRON_WEIGHTS": "", "HF_HUB_CACHE": "empty-cache", "HF_HUB_OFFLINE": "1"}


@cache
def _flowers():
    paths = np.array(sorted(map(str, (material.DATA / "flowers").glob("*/*.jpg"))))
    return paths, np.array([Path(path).parent.name for path in paths])


def flower_split(count, seed, new=60):
    """Link `count` photos of each flower into stored/, and `new` others into new/."""
    (paths, labels), rng = _flowers(), np.random.default_rng(seed)
    rows = np.array([rng.permutation(np.flatnonzero(labels == name)) for name in np.unique(labels)])
    parts = rows[:, :count].ravel(), rows[:, -new:].ravel()
    for folder, part in zip(("stored", "new"), parts, strict=True):
        shutil.rmtree(folder, ignore_errors=True)
        for path in map(Path, paths[part]):
            Path(folder, path.parent.name).mkdir(parents=True, exist_ok=True)
            Path(folder, path.parent.name, path.name).symlink_to(path)
    return parts


@cache
def _cifar():
    with tarfile.open(material.DATA / "cifar10/cifar10-part.tar.xz") as archive:
        archive.extractall("cifar", filter="data")
    return tuple(next(Path("cifar").rglob(part)) for part in ("train", "test"))


def _histogram(path):
    levels = np.asarray(Image.open(path).convert("RGB").convert("HSV")) // 32
    return np.bincount((levels @ np.array([64, 8, 1])).ravel(), minlength=512) / levels[..., 0].size


def flowers():
    header("Flowers stored for each name", "Ours", "Worst draw", "Peer")
    paths, labels = _flowers()
    run(peer("resnet", "features", "resnet.npy", material.DATA / "flowers"))
    resnet, histograms = np.load("resnet.npy"), np.array([_histogram(path) for path in paths])
    others = [*sorted(material.DATA.glob("orl/*/1.pgm")), *sorted(_cifar()[1].glob("*/*"))[::20]]
    others += [*sorted(material.DATA.glob("formats/exif-orientation/*_1.jpg"))]
    refusals = {}
    for offline, count in [(False, 10), (False, 30), (False, 100), (True, 30), (True, 100)]:
        results = []
        for seed in SEEDS:
            stored, new = flower_split(count, seed)
            with mock.patch.dict(os.environ, NO_NETWORK if offline else {}):
                model = perceptron.store("stored")
            own = perceptron.evaluate(model, "new")
            X, other = (
                (histograms, RandomForestClassifier(300))
                if offline
                else (resnet, LogisticRegression(max_iter=999))
            )
            results.append(
                (own.accuracy, other.fit(X[stored], labels[stored]).score(X[new], labels[new]))
            )
            if not offline:
                named = np.mean([a.name is not None for a in perceptron.recall(model, others)])
                refusals.setdefault(count, []).append((1 - own.unknown / own.examples, named))
        (own, other), worst = np.mean(results, axis=0), np.min(results, axis=0)[0]
        beside = "colour histogram and forest" if offline else "ResNet-18 and logistic regression"
        row(
            f"{count}{', no network' * offline}",
            f"{own:.1%}",
            f"{worst:.1%}",
            f"{beside} {other:.1%}",
        )
    header("Flowers stored for each name", "Flowers named", f"Of {len(others)} other things")
    for count, shares in refusals.items():
        row(count, *(f"{share:.1%}" for share in np.mean(shares, axis=0)))


def cifar():
    header("Work", "Ours", "Peer")
    sets = [sorted(folder.glob("*/*")) for folder in _cifar()]
    (X, y), new = (
        (np.array([np.ravel(Image.open(p)) / 255 for p in paths]), [p.parent.name for p in paths])
        for paths in sets
    )
    own = perceptron.evaluate(perceptron.store(_cifar()[0]), _cifar()[1]).accuracy
    row("CIFAR-10, 10,000 stored", f"{own:.1%}", f"SVC {SVC().fit(X, y).score(*new):.1%}")


def on_paper(digit, rng):
    """Return the digit dark, small and anywhere on a shaded, grainy page."""
    side = rng.integers(24, 70)
    ink = Image.new("L", (160, 120))
    corner = tuple(rng.integers(2, [158 - side, 118 - side]).tolist())
    ink.paste(Image.fromarray(digit).resize((side, side), Image.Resampling.BILINEAR), corner)
    y, x = np.indices((120, 160))
    paper = rng.uniform(170, 215) + rng.uniform(-0.2, 0.2) * x + rng.uniform(-0.2, 0.2) * y
    page = paper * (1 - rng.uniform(0.5, 0.9) * np.asarray(ink) / 255) + rng.normal(0, 3, x.shape)
    return page.clip(0, 255).astype(np.uint8)


def _as_mnist(page):
    """For the peer: take out the paper, find the ink by Otsu, fit it in 20 pixels, centre it."""
    ink = cv2.subtract(cv2.medianBlur(page, 51), page)
    level, mask = cv2.threshold(ink, 0, 1, cv2.THRESH_OTSU)
    left, top, width, height = cv2.boundingRect(mask)
    ink = (ink * (ink > level / 2))[top : top + height, left : left + width].astype(np.float32)
    size = [max(1, round(20 * side / max(width, height))) for side in (width, height)]
    ink = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
    mass = cv2.moments(ink)
    shift = [
        [1, 0, round(14 - mass["m10"] / mass["m00"])],
        [0, 1, round(14 - mass["m01"] / mass["m00"])],
    ]
    return cv2.warpAffine(ink * 255 / ink.max(), np.float32(shift), (28, 28))


def paper():
    header("MNIST, 5,000 stored and 5,000 new", "Ours", "Worst draw", "SVC")
    (pictures, labels), results = map(read_idx, material.MNIST), []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        stored, new = np.split(rng.permutation(10_000), 2)
        model = perceptron.store(pictures[stored], labels[stored])
        svc = SVC(C=10).fit(pictures[stored].reshape(-1, 784) / 255, labels[stored])
        pages = np.array([on_paper(digit, rng) for digit in pictures[new]])
        shrunk = np.array([_as_mnist(page) for page in pages])
        own = [
            perceptron.evaluate(model, cues, labels[new]).accuracy
            for cues in (pictures[new], pages)
        ]
        theirs = [svc.score(x.reshape(-1, 784) / 255, labels[new]) for x in (pictures[new], shrunk)]
        results.append([own, theirs])
    for place, work in enumerate(("clean", "dark, small and off centre on shaded paper")):
        own, theirs = np.array(results)[:, :, place].T
        row(work, f"{own.mean():.2%}", f"{own.min():.2%}", f"{theirs.mean():.1%}")


def forward_pass():
    """Compare the pretrained layer with `transformers`, on the same pixels."""
    from perceptron_cli.layers.pretrained import SIDE, PretrainedLayer

    photos = np.array(
        [Image.open(p).convert("RGB").resize((SIDE, SIDE)) for p in _flowers()[0][::40]]
    )
    np.save("photos.npy", photos)
    run(peer("dino", "features", SIDE, "theirs.npy", "photos.npy"))
    theirs = np.load("theirs.npy")
    cosines = (PretrainedLayer(None).run(photos) * theirs).sum(axis=1) / np.linalg.norm(
        theirs, axis=1
    )
    print(f"\nThe least cosine to the features of `transformers` is {cosines.min():.6f}.")
