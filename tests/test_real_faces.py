"""The two real networks for faces, on the portrait that matplotlib ships."""

from functools import cache

import cv2
import numpy as np
import pillow_heif
import pytest
from material import save
from matplotlib.cbook import get_sample_data
from PIL import ExifTags, Image, ImageOps
from sklearn.datasets import load_sample_images

import perceptron_cli as perceptron

NOSE = np.array([262, 215])  # in the portrait


@cache
def portrait():
    with get_sample_data("grace_hopper.jpg") as file:
        return Image.open(file).convert("RGB")


def another_photo():
    return ImageOps.mirror(portrait()).rotate(12, Image.Resampling.BICUBIC).crop((20, 0, 500, 520))


def landscape(size):
    return Image.fromarray(load_sample_images().images[0]).resize(size)


def contains(box, point):
    left, top, width, height = box
    return left < point[0] < left + width and top < point[1] < top + height


@pytest.fixture(autouse=True)
def _grace(cli, face_weights):
    save("faces/grace.png", portrait())
    assert cli.json("store faces -o w.npz")[0]["hidden"] == "faces"


def test_a_new_photo_is_named_in_silence_and_a_landscape_has_no_face(start):
    save("new.jpg", another_photo())
    save("view.jpg", landscape((640, 427)))
    out, err = start("recall w.npz new.jpg view.jpg --brief", text=True).communicate()
    assert (out.split(), err) == (["grace", "-"], "")


@pytest.mark.parametrize("file", ["phone.jpg", "phone.heic", "phone.png"])
def test_a_sideways_photo_gets_its_box_in_upright_pixels(cli, file):
    upright = landscape((1500, 2000))
    upright.paste(portrait(), (800, 300))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    sideways = upright.transpose(Image.Transpose.ROTATE_90)
    if file.endswith("heic"):
        pillow_heif.from_pillow(sideways).save(file, exif=exif.tobytes(), quality=60)
    else:
        sideways.save(file, exif=exif)
    (record,) = cli.json("recall w.npz", file)
    assert record["name"] == "grace"
    assert contains(record["box"], NOSE + np.array([800, 300]))


def test_a_small_face_in_a_large_photo_is_cut_from_the_full_picture(cli):
    large = landscape((4000, 3000))
    large.paste(portrait().reduce(2), (3000, 400))
    (record,) = cli.json("recall w.npz", save("large.jpg", large, quality=90))
    assert (record["name"], record["score"] > 0.98) == ("grace", True)
    assert contains(record["box"], NOSE / 2 + (3000, 400))


def test_a_face_that_fills_a_large_photo_is_found_once(cli):
    close_up = portrait().resize((2000, 2300), box=(165, 110, 365, 340))
    assert cli.names("w.npz", save("selfie.jpg", close_up)) == ["grace"]
    assert len(cli.json("recall w.npz selfie.jpg")) == 1


def test_a_portrait_on_plain_white_and_a_large_grey_one_are_faces_too():
    on_white = Image.new("RGB", (400, 480), "white")
    on_white.paste(portrait().crop((140, 40, 390, 400)), (75, 120))
    for name, picture in (("white", on_white), ("grey", portrait().convert("L"))):
        save(f"{name}/grace.png", picture)
        assert perceptron.recall(perceptron.store(name), another_photo())[0].name == "grace"


def test_small_grey_photos_get_faces_only_when_asked(cli):
    save("small/grace.png", portrait().convert("L").reduce(4))
    assert "--hidden faces" in cli("store small -o w.npz").out
    assert perceptron.load("w.npz").hidden == "none"
    cli("store small --hidden faces -o w.npz")
    assert cli.names("w.npz", save("new.png", another_photo())) == ["grace"]


def test_opencv_is_left_as_it_was():
    before = cv2.getNumThreads(), cv2.utils.logging.getLogLevel()
    assert len(perceptron.recall(perceptron.load("w.npz"), [another_photo()] * 20)) == 20
    assert (cv2.getNumThreads(), cv2.utils.logging.getLogLevel()) == before
