"""Pictures as people have them."""

import struct
from pathlib import Path

import numpy as np
import pytest
from material import folder, grey, photo, save
from PIL import Image, ImageCms

from perceptron_cli.read.pictures.reading import read_picture

PHOTO = photo(0)
IMAGE = Image.fromarray(PHOTO)


def difference(path, expected=PHOTO):
    return np.abs(
        read_picture(str(path), lambda shape: shape).pixels - expected.astype(float)
    ).max()


@pytest.mark.parametrize(
    "kind", ["PNG", "JPEG", "GIF", "BMP", "TIFF", "PPM", "WEBP", "AVIF", "MPO"]
)
@pytest.mark.parametrize("name", ["a.PNG", "a.dat"])
def test_formats_are_read_by_content(cli, kind, name):
    assert (
        difference(
            save(f"faces/{name}", IMAGE, format=kind, quality=100, lossless=True)
            if kind != "TIFF"
            else save(f"faces/{name}", IMAGE, format=kind)
        )
        <= 3
    )
    assert cli.json("store faces -o w.npz")[0]["examples"] == 1


def test_heic_is_read(cli, memory):
    assert cli.names(memory, Path(__file__).parent / "data/fox.heic") == ["fox"]


def test_colour_becomes_grey_by_the_textbook_weights():
    colours = np.random.default_rng(0).integers(0, 256, (30, 30, 3), np.uint8)
    assert difference(save("a.png", colours), colours @ [0.2989, 0.5870, 0.1140]) <= 0.501


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        (2, np.fliplr),
        (3, np.flip),
        (5, np.transpose),
        (6, np.rot90),
        (8, lambda p: np.rot90(p, -1)),
    ],
)
def test_a_sideways_photo_is_turned_upright(cli, suffix, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    options = {} if suffix == "tif" else {"quality": 100}
    assert difference(save(f"faces/a.{suffix}", stored(PHOTO).copy(), exif=exif, **options)) <= 3
    assert cli.json("store faces -o w.npz")[0]["input_shape"] == [48, 40]


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "L", "I;16"])
def test_transparency_is_laid_on_white(mode):
    text = PHOTO > 128
    if "A" in mode:
        image = Image.fromarray(np.dstack([0 * PHOTO, text * np.uint8(255)])).convert(mode)
        path = save("a.png", image)
    else:
        image = Image.fromarray((~text).astype(np.uint16 if mode == "I;16" else np.uint8))
        path = save("a.png", image.convert(mode), transparency=1)
    assert difference(path, 255 * ~text) == 0


DEEP = {
    "16.png": lambda: Image.fromarray(PHOTO.astype(np.uint16) * 257),
    "16.tif": lambda: Image.fromarray(PHOTO.astype(np.uint16) * 257),
    "16.pgm": lambda: Image.fromarray(PHOTO.astype(np.uint16) * 257),
    "32.tif": lambda: IMAGE.convert("I"),
    "unit.tif": lambda: Image.fromarray(PHOTO.astype(np.float32) / 255),
    "float.tif": lambda: IMAGE.convert("F"),
    "palette.png": lambda: IMAGE.convert("P"),
    "cmyk.tif": lambda: IMAGE.convert("CMYK"),
    "lab.tif": lambda: ImageCms.profileToProfile(
        IMAGE.convert("RGB"), *map(ImageCms.createProfile, ("sRGB", "LAB")), outputMode="LAB"
    ),
}


@pytest.mark.parametrize("name", DEEP)
def test_other_pixel_types_give_the_same_grey(name):
    assert difference(save(name, DEEP[name]())) <= (2 if name == "lab.tif" else 0)


def test_one_bit_pictures_are_black_and_white():
    assert difference(save("a.pbm", PHOTO > 128), 255 * (PHOTO > 128)) == 0


@pytest.mark.parametrize("suffix", ["gif", "tif"])
def test_the_first_frame_is_used_with_a_note(cli, suffix):
    path = save(
        f"faces/a.{suffix}", IMAGE, save_all=True, append_images=[Image.fromarray(photo(1))]
    )
    assert difference(path) == 0
    assert "first frame" in cli("store faces -o w.npz").err
    assert "first frame" in cli("recall w.npz", path).err


def test_mixed_sizes_are_fitted_and_a_card_loses_nothing(cli):
    for name, seed, face, card in (("a", 0, (20, 30), (64, 16)), ("b", 1, (30, 20), (32, 32))):
        save(f"faces/{name}.png", photo(seed, *face))
        save(f"names/{name}.png", photo(seed + 5, *card))
    assert "2 sizes" in cli("store faces names -o w.npz").err
    save("large.png", photo(0, 200, 300))
    assert cli.names("w.npz faces large.png -o out/") == ["a", "b", "a"]
    np.testing.assert_array_equal(grey("out/a.png")[8:24], grey("names/a.png"))
    np.testing.assert_array_equal(grey("out/b.png")[:, 16:48], grey("names/b.png"))


def test_large_photos_are_shrunk_alike_for_store_and_recall(cli):
    folder("faces", [f"{name}.jpg" for name in "abcd"], width=2000, height=1500)
    assert "shrunk to 295x221" in cli("store faces -o w.npz").err
    assert [(r["score"], r["repaired"]) for r in cli.json("recall w.npz faces")] == [(1, False)] * 4


@pytest.mark.parametrize(
    "command", ["store faces -o x.npz", "recall w.npz faces", "evaluate w.npz faces"]
)
@pytest.mark.parametrize("kind", ["cut", "text", "eps", "huge", "empty"])
def test_a_bad_picture_is_refused_by_name(cli, memory, command, kind):
    path = save("faces/cat.png", IMAGE, format="EPS" if kind == "eps" else "PNG")
    whole = path.read_bytes()
    bad = {"cut": whole[:300], "text": b"hello", "huge": b"P5 99999 99999 255 ", "empty": b""}
    path.write_bytes(bad.get(kind, whole))
    cause = {"cut": "cut-off", "huge": "limit is"}.get(kind, "is not a PNG")
    cli.refuses(command, saying=["faces/cat.png", cause])


def test_bad_or_large_metadata_spoils_no_picture():
    assert difference(save("a.jpg", IMAGE, quality=100, exif=b"Exif\0\0" + bytes(20))) <= 3
    assert difference(save("a.png", IMAGE, icc_profile=bytes(3 * 2**20))) == 0


def tiff(bits, photometric, data):
    tags = {
        256: 40,
        257: 48,
        258: bits,
        259: 1,
        262: photometric,
        273: 110,
        278: 48,
        279: len(data),
    }
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    Path("a.tif").write_bytes(b"II*\0\x08\0\0\0\x08\0" + entries + bytes(4) + data)
    return "a.tif"


def test_a_tiff_says_what_its_white_is():
    assert difference(tiff(16, 0, ((255 - PHOTO).astype("<u2") * 257).tobytes())) == 0
    levels = np.rint(PHOTO.ravel() * (4095 / 255)).astype(int)
    assert difference(tiff(12, 1, bytes.fromhex("".join(f"{level:03x}" for level in levels)))) == 0


def test_a_huge_picture_is_flattened_in_strips_to_the_same_pixels(monkeypatch):
    path = str(save("a.png", np.dstack([photo(n, 1500, 1100) for n in range(4)])))
    whole = read_picture(path, (30, 40, 3)).pixels.astype(int)
    monkeypatch.setattr("perceptron_cli.read.pictures.reading.HUGE", 1000)
    assert np.abs(read_picture(path, (30, 40, 3)).pixels - whole).mean() < 1
