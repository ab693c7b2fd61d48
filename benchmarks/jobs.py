"""Whole-process times of photos, large arrays and answers for tables, beside the peers."""

import gzip
import time
from pathlib import Path

import material
import numpy as np
from harness import accuracy, duration, faster, header, ours, peer, race, row, run
from photos import flower_split
from speed import COLUMNS, multiply_rate

from perceptron_cli.layers.pretrained import SIDE, PretrainedLayer
from perceptron_cli.write.lettering import draw_card


def _right(output):
    lines = [line.split("\t") for line in output.splitlines()]
    return f", {np.mean([Path(cells[0]).parent.name == cells[1] for cells in lines]):.1%}"


def pretrained():
    header(*COLUMNS)
    flower_split(30, material.FIRST_SEED, new=100)
    run(peer("resnet", "features", "r.npy", "stored"))  # fetches its weights
    runs = race(
        ours("store", "stored", "-o", "f.npz"),
        peer("resnet", "store", "r.pickle", "stored"),
        rounds=3,
    )
    shares = accuracy("f.npz", "new"), float(run(peer("resnet", "score", "r.pickle", "new")).output)
    faster(
        "`store`, 150 flower photos",
        "ResNet-18 at 224 pixels, and logistic regression",
        *runs,
        [f", {share:.1%}" for share in shares],
    )
    own, one = run(ours("recall", "f.npz", "new", "--guess")), next(Path("new").glob("*/*"))
    for side in (224, SIDE):
        run(peer("dino", "store", side, f"d{side}.npz", "stored"))
        other = run(peer("dino", "recall", side, f"d{side}.npz", "new"))
        faster(
            "`recall`, 500 flower photos",
            f"`transformers` at {side} pixels",
            own,
            other,
            (_right(own.output), _right(other.output)),
        )
    runs = race(
        ours("recall", "f.npz", one), peer("dino", "recall", 224, "d224.npz", one), rounds=3
    )
    faster("`recall`, one flower photo", "`transformers` at 224 pixels", *runs)

    layer, photos = PretrainedLayer(None), np.zeros((64, SIDE, SIDE, 3), np.uint8)
    layer.run(photos[:8])
    start, tokens = time.perf_counter(), (SIDE // 14) ** 2 + 1
    layer.run(photos)
    # Eleven whole blocks, the keys and values of the last, and the patches' projection.
    each = 2 * tokens * 384 * (11 * (12 * 384 + 2 * tokens) + 2 * 384 + 588)
    share = len(photos) * each / (time.perf_counter() - start) / multiply_rate(np.float32)
    print(f"\nThe pretrained layer runs at {share:.0%} of this machine's matrix-multiply rate.")


def arrays():
    header(*COLUMNS)
    for count, width, rounds in ((5000, 6000, 9), (10_000, 10_001, 1)):
        rng = np.random.default_rng(0)
        np.save("x.npy", rng.standard_normal((count, width)))
        np.save("z.npy", rng.standard_normal((count, 100)))
        runs = race(
            ours("store", "x.npy", "z.npy", "-o", "m.npz"),
            peer("solve", "x.npy", "z.npy", "s.npz"),
            rounds=rounds,
        )
        faster(
            f"`store`, {count:,} `.npy` pairs of {width:,} inputs", "one `np.linalg.solve`", *runs
        )


def answers():
    header(*COLUMNS)
    stored = material.DATA / "tables/adult-train.csv.gz"
    title, *rows = gzip.decompress(
        (material.DATA / "tables/adult-test.csv.gz").read_bytes()
    ).splitlines(True)
    Path("one.csv").write_bytes(title + rows[0])
    Path("many.csv").write_bytes(title + b"".join((rows * 7)[:100_000]))
    beside = "pandas and pickled gradient boosting"
    runs = race(
        ours("store", stored, "-o", "a.npz"),
        peer("pipeline", "store", "a.pickle", stored),
    )
    right = f", {accuracy('a.npz', material.DATA / 'tables/adult-test.csv.gz'):.1%}"
    faster("`store`, Adult", "pandas and gradient boosting", *runs, (right, ""))
    runs = race(
        ours("recall", "a.npz", "one.csv"), peer("pipeline", "recall", "a.pickle", "one.csv")
    )
    faster("`recall`, one row", beside, *runs)
    runs = race(
        ours("recall", "a.npz", "many.csv", "-o", "a.csv"),
        peer("pipeline", "recall", "a.pickle", "many.csv", "b.csv"),
        rounds=3,
    )
    faster("`recall -o answers.csv`, 100,000 rows", beside, *runs)
    Path("and.csv").write_text("a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    own, *others = race(
        ours("trace", "and.csv"),
        ours("gates", "--xor"),
        peer("empty", "numpy", "pyarrow.csv", "pyarrow.compute"),
        rounds=15,
    )
    for beside, other in zip(
        ("`gates --xor`", "empty Typer + numpy + pyarrow"), others, strict=True
    ):
        faster("`trace`, four rows", beside, own, other)


def numbers():
    """The table is Friedman's first problem: five of ten columns matter, and there is noise."""
    header(*COLUMNS)
    for count in (1000, 50_000):
        rng = np.random.default_rng(count)
        x = rng.uniform(size=(10, count))
        price = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
        table = np.vstack([x, price + rng.normal(size=count)]).T
        titles = ",".join([*"abcdefghij", "price"])
        np.savetxt("prices.csv", table, "%.5f", ",", header=titles, comments="")
        runs = race(
            ours("store", "prices.csv", "--label", "price", "-o", "p.npz"),
            peer("pipeline", "regress", "p.pickle", "prices.csv"),
        )
        faster(f"`store`, {count:,} rows with a number", "pandas and gradient boosting", *runs)


def hard():
    """Jobs with no peer, whose inputs are as unkind as they come."""
    header("Work", "Time", "Peak memory")
    rng = np.random.default_rng(0)
    coarse = map(material.Image.fromarray, rng.integers(0, 256, (1001, 8, 8), np.uint8))
    *pictures, stranger = (np.asarray(picture.resize((64, 64))) for picture in coarse)
    cards = [draw_card(str(number)) for number in range(1000)]
    smooth = [material.flat_folder(*x, "png") for x in (("smooth", pictures), ("cards", cards))]
    material.flat_folder("stranger", [stranger], "png")
    for name, width in (("x.npy", 500), ("z.npy", 50)):
        np.save(name, rng.choice([-1.0, 1.0], (3000, width)))
    run(ours("store", *smooth, "-o", "m.npz"))
    for work, *command in (
        ("`train`, 1,000 smooth pictures, to its limit", "train", *smooth, "-o", "t.npz"),
        ("`train`, 3,000 unlearnable pairs, to a proof", "train", "x.npy", "z.npy", "-o", "t.npz"),
        ("`recall`, a second look among 1,000 pairs", "recall", "m.npz", "stranger"),
    ):
        done = run(ours(*command), memory=True)
        row(work, duration(done.seconds), f"{done.megabytes:,.0f} MB")
