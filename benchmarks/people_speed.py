"""The time that naming people in photos takes, beside the peers."""

import os
import shutil
from pathlib import Path

import material
import numpy as np
from frozen import linked
from harness import Run, duration, faster, header, ours, peer, race, row, run
from people import lfw_people, split
from PIL import Image, ImageOps
from speed import COLUMNS

from perceptron_cli.write.lettering import draw_card

SCRIPTS = {1: "an OpenCV script", 2: "the same, on two threads"}


def people_speed():
    header(*COLUMNS)
    stored, new, _ = split(lfw_people(), 100, 1, 0)
    linked(stored, flat=True)
    os.makedirs("cards", exist_ok=True)
    os.makedirs("new", exist_ok=True)
    for name, files in enumerate(new):
        Image.fromarray(draw_card(f"n{name}")).save(f"cards/n{name}.png")
        for file in files:
            shutil.copy(file, f"new/n{name}-{file.name}")
    steps = race(
        ours("store", "stored", "cards", "-o", "w.npz"), ours("recall", "w.npz", "new"), rounds=3
    )
    own = Run(sum(step.seconds for step in steps), 0, steps[1].output)
    other = run(["face_recognition", "--cpus", "2", "stored", "new"])
    errors = wrong_photos(own.output, "\t"), wrong_photos(other.output, ",")
    faster("`store` 100, `recall` 500", "`face_recognition --cpus 2`", own, other, errors)

    run(peer("faces", "store", "faces.npz", "stored", 1))
    one = next(Path("new").iterdir())
    own, script = race(
        ours("recall", "w.npz", one), peer("faces", "recall", "faces.npz", one, 1), rounds=15
    )
    command = run(["face_recognition", "stored", str(one)])
    faster("`recall`, one small photo", "`face_recognition`", own, command)
    faster("`recall`, one small photo", SCRIPTS[1], own, script)
    beside_scripts("`recall`, 500 small photos", "new")

    os.makedirs("large", exist_ok=True)
    grain = np.random.default_rng(0).normal(0, 4, (3000, 4000, 3)).astype(np.int16)
    for name, files in enumerate(new[:40]):
        photo = Image.open(files[0]).resize((4000, 3000), box=(0, 30, 250, 217.5))
        pixels = (np.asarray(photo) + grain).clip(0, 255).astype(np.uint8)
        Image.fromarray(pixels).save(f"large/n{name}-1.jpg", quality=90)
    beside_scripts("`recall`, forty 12-megapixel JPEGs", "large")
    one = next(Path("large").iterdir())
    runs = race(
        ours("recall", "w.npz", one), peer("faces", "recall", "faces.npz", one, 1), rounds=9
    )
    faster("`recall`, one of them", "an OpenCV script", *runs)


def beside_scripts(work, folder):
    command = ours("recall", "w.npz", folder)
    scripts = (peer("faces", "recall", "faces.npz", folder, threads) for threads in SCRIPTS)
    own, *others = race(command, *scripts, rounds=3)
    memory = f", {run(command, memory=True).megabytes:.0f} MB"
    for beside, other in zip(SCRIPTS.values(), others, strict=True):
        errors = wrong_photos(own.output, "\t") + memory, wrong_photos(other.output, "\t")
        faster(work, beside, own, other, errors)


def people_scale():
    """There are too few people, so each photo, and then each mirror image, is given a name."""
    header("A memory of", "New photos", "`store`", "`recall`")
    files = sorted((material.DATA / "lfw").glob("**/*.jpg"))
    photos = [Image.open(file).copy() for file in files]
    photos += [ImageOps.mirror(photo) for photo in photos]
    for count in (100, 1000):
        stored = material.flat_folder(f"stored{count}", map(np.asarray, photos[:count]), "jpg")
        turned = [photo.rotate(angle) for photo in photos[:count] for angle in (-8, 8)]
        new = material.flat_folder(f"new{count}", map(np.asarray, turned), "jpg")
        runs = [
            run(ours(*command), memory=True)
            for command in (("store", stored, "-o", "m.npz"), ("recall", "m.npz", new))
        ]
        costs = (f"{duration(own.seconds)}, {own.megabytes:,.0f} MB" for own in runs)
        row(f"{count:,} faces", f"{len(turned):,}", *costs)


def wrong_photos(output, separator):
    """Count the photos that do not get their own name and no other."""
    names = {}
    for line in output.splitlines():
        file, name, *_ = [*line.split(separator), ""]
        if Path(file).is_file():
            names.setdefault(Path(file).name, set()).update({name} if name[1:].isdecimal() else ())
    wrong = sum(given != {file.partition("-")[0]} for file, given in names.items())
    return f", {wrong} wrong"
