"""Whole-process times, beside the peers."""

import os
import re
import sys
import time

import material
import numpy as np
from harness import accuracy, duration, faster, header, ours, peer, race, records, row, run
from material import TEST, TRAIN
from peers.idx import read_idx

from perceptron_cli.write.lettering import draw_card

COLUMNS = ("Work", "Beside", "Ours", "Theirs", "Ratio")


def pairs():
    header(*COLUMNS)
    faces, names = material.orl_pairs()
    own, dense = race(
        ours("store", faces, names, "-o", "w.npz"),
        peer("dense", "store", faces, names, "dense.npz"),
    )
    sizes = [os.path.getsize(name) / 1e6 for name in ("w.npz", "dense.npz")]
    faster("`store`, 40 pairs", "dense NumPy", own, dense, [f", {size:.3g} MB" for size in sizes])
    runs = race(
        ours("train", faces, names, "-o", "t.npz"),
        peer("dense", "train", faces, names, "dense.npz"),
        rounds=3,
    )
    faster("`train`, until all 40 are learned", "200 dense steps", *runs)
    for work, command, modules in (
        ("`store`, 40 pairs", ("store", faces, names, "-o", "w.npz"), ("numpy", "PIL.Image")),
        ("`recall`, a stored cue", ("recall", "w.npz", f"{faces}/s7.pgm"), ("numpy", "PIL.Image")),
        (
            "`recall --noise 0.5`, with repair",
            ("recall", "w.npz", f"{faces}/s7.pgm", "--noise", 0.5),
            ("numpy", "PIL.Image"),
        ),
        ("`gates --xor`", ("gates", "--xor"), ()),
        ("`activations 1 2 3`", ("activations", 1, 2, 3), ("numpy",)),
    ):
        runs = race(ours(*command), peer("empty", *modules), rounds=31)
        faster(work, " + ".join(["empty Typer", *modules]), *runs)

    run(ours("recall", "w.npz", faces, "-o", "back/"))
    exact = sum(
        np.array_equal(*(material.Image.open(f"{folder}/s{n}.png") for folder in ("back", names)))
        for n in range(40)
    )
    learned = [
        records("train", faces, names, "-o", "t.npz", "--seed", seed)[0]["recalled"]
        for seed in range(20)
    ]
    print(f"\nAfter `store`, {exact} of 40 cards come back pixel for pixel.")
    print(f"After `train`, all 40 come back for {learned.count(40)} of 20 seeds.")


def folders():
    header(*COLUMNS)
    album = material.nested_folder("album", material.orl()[:, :5])
    many = material.nested_folder("many", np.tile(material.orl(), (1, 5, 1, 1)))
    # The suffix makes OpenCV write its arrays in base 64, its fastest form.
    runs = race(
        ours("store", album, "-o", "a.npz"), peer("lbph", "store", "a.yml?base64", album), rounds=21
    )
    faster("`store`, 200 photos", "OpenCV LBPH", *runs)
    run(peer("folders", "svc", "a.pickle", album))
    photo = f"{many}/s3/s8.pgm"
    own, lbph, svc = race(
        ours("recall", "a.npz", photo),
        peer("lbph", "recall", "a.yml", photo),
        peer("folders", "recall", "a.pickle", photo),
        rounds=9,
    )
    faster("`recall`, one photo", "OpenCV LBPH", own, lbph)
    faster("`recall`, one photo", "scikit-learn pickle", own, svc)
    runs = race(ours("recall", "a.npz", many), peer("lbph", "recall", "a.yml", many), rounds=3)
    faster("`recall`, 2,000 photos", "OpenCV LBPH, two threads", *runs)
    pngs = material.small_pngs()
    runs = race(
        ours("store", pngs, "--hidden", "none", "-o", "p.npz"),
        peer("folders", "ridge", "p.pickle", pngs),
    )
    faster("`store --hidden none`, 10,000 PNGs", "Pillow + RidgeClassifier", *runs)
    photos = material.phone_photos()
    command = ours("store", photos, "--hidden", "none", "-o", "j.npz")
    loops = {
        ("plain", 1): "a Pillow loop that decodes and shrinks",
        ("draft", 1): "the same with `draft`",
        ("draft", 2): "the same with `draft`, on two threads",
    }
    own, *others = race(command, *(peer("shrink", *loop, photos) for loop in loops))
    memory = f", {run(command, memory=True).megabytes:.0f} MB"
    for beside, other in zip(loops.values(), others, strict=True):
        faster("`store --hidden none`, forty 12-megapixel JPEGs", beside, own, other, (memory, ""))


def _scored(job, work, beside, own, other, *, model):
    theirs = float(run(peer("classify", "score", job, *TEST)).output)
    faster(work, beside, own, other, (f", {accuracy(model, *TEST):.1%}", f", {theirs:.1%}"))


def training():
    header(*COLUMNS)
    command, work = ours("train", *TRAIN, "--epochs", 5, "-o", "f.npz"), "`train --epochs 5`"
    jobs = {
        "perceptron": "scikit-learn Perceptron",
        "averaged": "the same, averaged",
        "mlpack": "mlpack perceptron",
    }
    own, *others = race(command, *(peer("classify", job, job, *TRAIN) for job in jobs))
    for (job, beside), other in zip(jobs.items(), others, strict=True):
        _scored(job, work, beside, own, other, model="f.npz")
    mine = f", {accuracy('f.npz', *TEST):.1%}"

    train, test = (material.sparse_text(*x, "|") for x in (("train.vw", TRAIN), ("test.vw", TEST)))
    wabbit = [sys.executable, "-m", "vowpalwabbit", "--quiet"]
    learn = [
        *wabbit,
        "--oaa",
        "10",
        "-d",
        train,
        "--passes",
        "5",
        "-c",
        "--holdout_off",
        "-f",
        "vw",
    ]
    run(learn)  # builds its cache
    runs = race(command, learn, rounds=3)
    run([*wabbit, "-t", "-i", "vw", "-d", test, "-p", "vw.txt"])
    theirs = np.mean(np.loadtxt("vw.txt") - 1 == read_idx(TEST[1]))
    faster(work, "Vowpal Wabbit, 5 passes, cached", *runs, (mine, f", {theirs:.1%}"))

    train, test = (material.sparse_text(*x, "") for x in (("train.svm", TRAIN), ("test.svm", TEST)))
    runs = race(
        command,
        ["liblinear-train", "-q", "-s", "2", "-e", "0.1", "-B", "1", train, "svm"],
        rounds=1,
    )
    theirs = float(
        re.findall(r"([\d.]+)%", run(["liblinear-predict", test, "svm", "svm.txt"]).output)[0]
    )
    faster(work, "LIBLINEAR `-s 2 -e 0.1`", *runs, (mine, f", {theirs:.1f}%"))

    runs = race(
        ours("train", *TRAIN, "--hidden", 100, "-o", "h.npz"),
        peer("classify", "mlp", "mlp", *TRAIN),
        rounds=3,
    )
    _scored(
        "mlp", "`train --hidden 100`, 10 epochs", "MLPClassifier, 20 epochs", *runs, model="h.npz"
    )


def table():
    header(*COLUMNS)
    csv = material.fashion_csv()
    runs = race(ours("train", csv, "--epochs", 5, "-o", "c.npz"), peer("table", csv, "c.pickle"))
    faster("`train --epochs 5`, 60,000 x 785 CSV", "pandas + Perceptron", *runs)
    rows = material.sparse_text("rows.svm", TEST, "")
    runs = race(ours("train", rows, "--epochs", 5, "-o", "l.npz"), peer("libsvm", rows, "l.pickle"))
    faster("`train --epochs 5`, 10,000 LIBSVM rows", "scikit-learn's reader + Perceptron", *runs)


def kernel():
    header(*COLUMNS)
    svc = run(peer("classify", "svc", "svc", *TRAIN))
    scoring = run(peer("classify", "score", "svc", *TEST))
    for options in ((), ("--hidden", "patches:384")):
        own = run(ours("store", *TRAIN, *options, "-o", "s.npz"), memory=True)
        extra = (
            f", {accuracy('s.npz', *TEST):.2%}, {own.megabytes:,.0f} MB",
            f", {float(scoring.output):.1%}",
        )
        faster(f"`{' '.join(['store', *options])}`", "scikit-learn SVC", own, svc, extra)
        if not options:
            faster(
                "`evaluate`, 10,000",
                "scikit-learn SVC",
                run(ours("evaluate", "s.npz", *TEST)),
                scoring,
            )


def multiply_rate(dtype):
    square, times = np.ones((4000, 4000), dtype), []
    other = square.copy()
    for _ in range(3):
        start = time.perf_counter()
        square @ other
        times.append(time.perf_counter() - start)
    return 2 * 4000**3 / min(times)


def scale():
    """The operations counted are those of each job's main matrix products."""
    single, double = multiply_rate(np.float32), multiply_rate(np.float64)
    print(
        f"\nMatrix multiply: {single / 1e9:.0f} GFLOP/s in float32, {double / 1e9:.0f} in float64."
    )
    header("Work", "Time", "Peak memory", "Share of that rate", "Ten times the size")
    pictures, labels = map(read_idx, TRAIN)
    np.save("x10.npy", np.tile(pictures, (10, 1, 1)))
    np.save("y10.npy", np.tile(labels, 10))
    patches = 2 * 784 * (25 * 56 + 6 * (56 + 25)) + 4032**2
    for options, each in (
        (("store",), patches),
        (("train", "--epochs", "5"), 5 * 785 * (64 + 2 * 30)),
        (("train", "--hidden", "100", "--epochs", "20"), 20 * (4 * 784 * 100 + 6 * 1000)),
    ):
        small, large = (
            run(ours(*options, *x, "-o", "m.npz"), True) for x in (TRAIN, ("x10.npy", "y10.npy"))
        )
        share = 60_000 * each / small.seconds / single
        tenfold = f"{duration(large.seconds)}, {large.megabytes:,.0f} MB"
        row(
            f"`{' '.join(options)}`, Fashion-MNIST",
            duration(small.seconds),
            f"{small.megabytes:,.0f} MB",
            f"{share:.0%}",
            tenfold,
        )
    small, large = (
        run(ours("store", *material.large_pairs(n), "-o", "m.npz"), True) for n in (100, 1000)
    )
    share = 100**2 * (3 * 65536 + 2 * 16384) / small.seconds / double
    tenfold = f"{duration(large.seconds)}, {large.megabytes:,.0f} MB"
    row(
        "`store`, 100 pairs of 256x256 and 256x64",
        duration(small.seconds),
        f"{small.megabytes:,.0f} MB",
        f"{share:.0%}",
        tenfold,
    )


def terminal():
    """`script`, from util-linux, gives a command a terminal."""
    header("Command", "Piped", "On a terminal")
    faces, names = material.orl_pairs()
    material.Image.fromarray(material.orl()[0, 1]).save("new.pgm")
    material.Image.fromarray(draw_card("New")).save("new.png")
    afresh = ["cp", "w.npz", "copy.npz"]
    run(ours("store", faces, names, "-o", "w.npz"))
    for command in (
        f"store {faces} {names} -o w.npz",
        f"train {faces} {names} -o t.npz",
        f"recall w.npz {faces}/s7.pgm",
        f"evaluate w.npz {faces}",
        "inspect w.npz",
        "add copy.npz new.pgm new.png",
        "gates --xor",
        "gates --xor --learn",
        "activations",
        "capacity",
        "--help",
    ):
        words = ours(*command.split())
        on_terminal = [
            "script",
            "-qec",
            f"stty cols 80; TERM=xterm-256color {' '.join(words)}",
            os.devnull,
        ]
        runs = race(afresh, words, afresh, on_terminal)[1::2]
        row(f"`{command}`", *(duration(r.seconds) for r in runs))
