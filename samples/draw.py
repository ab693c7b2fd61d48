"""Draw every sample: cartoon creatures, their cards, cues, balloons, glyphs and a small table.

Run it from anywhere: python samples/draw.py
"""

import csv
import math
import random
from pathlib import Path

import numpy as np
import openpyxl
from PIL import Image, ImageChops, ImageDraw, ImageFont

from perceptron_cli.inputs.speckle import speckle
from perceptron_cli.write.lettering import own_font

HERE = Path(__file__).parent
SIDE, ZOOM = 96, 4
INK, WHITE = "#2b2233", "#fdfdf8"
BOLD = own_font().replace("DejaVuSans", "DejaVuSans-Bold")


class Pen:
    """Draws on a 100 by 100 sheet. A shape with both=True is also drawn mirrored."""

    def __init__(self, sky: str, look: float, smile: float) -> None:
        self.image = Image.new("RGB", (100 * ZOOM, 100 * ZOOM), sky)
        self.draw, self.look, self.smile = ImageDraw.Draw(self.image), look, smile

    def shape(self, points: list, fill: str | None, both: bool = False, edge: bool = True) -> None:
        for flip in (False, True)[: 1 + both]:
            path = [((100 - x if flip else x) * ZOOM, y * ZOOM) for x, y in points]
            if fill:
                self.draw.polygon(path, fill)
                path += path[:2]
            if edge:
                self.draw.line(path, INK, 7, joint="curve")

    def oval(self, x, y, across, down, fill, *, both=False, edge=True, power=1.0) -> None:
        def bent(value: float) -> float:
            return math.copysign(abs(value) ** power, value)

        turns = np.linspace(0, 2 * math.pi, 90)
        points = [(x + across * bent(math.cos(t)), y + down * bent(math.sin(t))) for t in turns]
        self.shape(points, fill, both, edge)

    def eyes(self, x: float, y: float, size: float, white: float = 0) -> None:
        for centre in {x, 100 - x}:
            if white:
                self.oval(centre, y, white, white, WHITE)
            self.oval(centre + self.look, y, size, size * 1.15, INK, edge=False)
            self.oval(
                centre + self.look + size / 3, y - size / 2.5, size / 3, size / 3, WHITE, edge=False
            )

    def mouth(self, y: float, width: float) -> None:
        steps = np.linspace(-1, 1, 20)
        self.shape(
            [(50 + width * s, y + self.smile * width / 2.5 * (1 - s * s)) for s in steps], None
        )


def bear(pen: Pen) -> None:
    pen.oval(23, 25, 13, 13, "#8a5a3b", both=True)
    pen.oval(23, 25, 6, 6, "#d9a77c", both=True, edge=False)
    pen.oval(50, 56, 37, 34, "#8a5a3b")
    pen.oval(50, 68, 17, 14, "#e8c49c")
    pen.oval(50, 62, 6, 4, INK)
    pen.eyes(35, 47, 4)
    pen.mouth(71, 8)


def cat(pen: Pen) -> None:
    pen.shape([(15, 48), (16, 10), (44, 30)], "#8e96a8", both=True)
    pen.shape([(21, 36), (21, 20), (33, 29)], "#f6c1c9", both=True, edge=False)
    pen.oval(50, 57, 38, 31, "#8e96a8")
    for x in (43, 50, 57):
        pen.shape([(x - 2, 28), (x + 2, 28), (x, 40)], "#4d5263", edge=False)
    pen.eyes(34, 53, 4, white=8)
    pen.shape([(46, 63), (54, 63), (50, 68)], "#f08a9b")
    for y in (62, 70, 78):
        pen.shape([(28, 68 + (y - 70) / 3), (4, y)], None, both=True)
    pen.mouth(73, 7)


def fox(pen: Pen) -> None:
    pen.shape([(14, 44), (20, 5), (44, 27)], "#4a2f2a", both=True)
    pen.shape([(50, 92), (5, 56), (20, 30), (50, 23), (80, 30), (95, 56)], "#ea7b2c")
    pen.shape([(50, 92), (5, 56), (28, 55), (43, 68)], WHITE, both=True)
    pen.oval(50, 86, 6, 5, INK)
    pen.eyes(35, 48, 3.5 + pen.smile / 2)


def frog(pen: Pen) -> None:
    pen.oval(28, 30, 16, 16, "#6fbf5a", both=True)
    pen.oval(50, 62, 44, 27, "#6fbf5a")
    pen.eyes(28, 29, 5, white=10)
    pen.oval(19, 68, 6, 4, "#f4b6a6", both=True, edge=False)
    pen.oval(46, 52, 1, 1, INK, both=True)
    pen.mouth(63, 24)


def owl(pen: Pen) -> None:
    pen.shape([(14, 40), (10, 8), (42, 22)], "#6b4f8f", both=True)
    pen.oval(50, 56, 39, 38, "#6b4f8f", power=0.8)
    pen.oval(32, 48, 19, 19, "#d9c9ee", both=True)
    pen.eyes(32, 48, 6, white=12)
    pen.shape([(44, 60), (56, 60), (50, 73 + 2 * pen.smile)], "#f5b83d")
    for x in (30, 42):
        pen.shape([(x - 4, 79), (x, 85), (x + 4, 79)], "#d9c9ee", both=True, edge=False)


def panda(pen: Pen) -> None:
    pen.oval(21, 23, 13, 13, INK, both=True)
    pen.oval(50, 55, 39, 35, WHITE)
    pen.oval(33, 52, 10, 13, INK, both=True)
    pen.eyes(35, 50, 2.5, white=5)
    pen.oval(50, 67, 5, 3, INK)
    pen.mouth(75, 8)


def rabbit(pen: Pen) -> None:
    pen.oval(36, 27, 9, 24, "#f3ece4", both=True)
    pen.oval(36, 26, 4, 16, "#f2a7b8", both=True, edge=False)
    pen.oval(50, 68, 30, 26, "#f3ece4")
    pen.eyes(38, 63, 3.5)
    pen.oval(50, 82, 4, 4.5, WHITE, power=0.4)
    pen.oval(50, 71, 3, 2, "#e8748f")
    pen.mouth(76, 8)


def robot(pen: Pen) -> None:
    pen.shape([(50, 26), (50, 12)], None)
    pen.oval(50, 10, 5, 5, "#e8505b")
    pen.oval(12, 56, 6, 11, "#e8505b", both=True, power=0.4)
    pen.oval(50, 57, 35, 32, "#c3d2dc", power=0.3)
    pen.oval(50, 47, 28, 12, "#27465c", power=0.4)
    pen.eyes(37, 47, 3, white=7)
    for x in (38, 46):
        pen.oval(x, 74, 4, 4 + pen.smile, WHITE, both=True, power=0.2)


def pig(pen: Pen) -> None:
    pen.shape([(12, 40), (10, 14), (38, 22)], "#ee93a6", both=True)
    pen.oval(50, 56, 38, 35, "#f8b8c4")
    pen.oval(50, 62, 14, 10, "#ee93a6")
    pen.oval(45, 62, 2, 3.5, INK, both=True)
    pen.eyes(32, 45, 3.5)
    pen.mouth(77, 9)


def alien(pen: Pen) -> None:
    pen.shape([(38, 30), (26, 10)], None, both=True)
    pen.oval(25, 10, 5, 5, "#f5e663", both=True)
    pen.oval(50, 58, 32, 35, "#3fb8af")
    pen.eyes(50, 48, 7, white=16)
    pen.mouth(74, 13)


SKIES = {
    bear: "#cfe8f3",
    cat: "#fdeec2",
    fox: "#d5ecd4",
    frog: "#3d6b8c",
    owl: "#fbd9b5",
    panda: "#8fc79a",
    rabbit: "#7d8fc9",
    robot: "#f2c14e",
}
STRANGERS = {pig: "#d8e6f5", alien: "#40375c"}
LETTERS = {
    "E": ("11111", "10000", "10000", "11110", "10000", "10000", "11111"),
    "F": ("11111", "10000", "10000", "11110", "10000", "10000", "10000"),
    "P": ("11110", "10001", "10001", "11110", "10000", "10000", "10000"),
    "B": ("11110", "10001", "10001", "11110", "10001", "10001", "11110"),
}


def portrait(creature, *, look=0.0, smile=1.0, turn=0.0, shift=(0, 0), light=1.0) -> Image.Image:
    sky = (SKIES | STRANGERS)[creature]
    pen = Pen(sky, look, smile)
    creature(pen)
    posed = pen.image.rotate(turn, Image.Resampling.BICUBIC, translate=shift, fillcolor=sky)
    small = posed.resize((SIDE, SIDE), Image.Resampling.LANCZOS)
    return small.point(lambda level: min(255, round(level * light)))


def snapshot(creature, chance: random.Random) -> Image.Image:
    """A portrait with its own glance, mood, tilt, place and light."""
    spread = chance.uniform
    shift = (spread(-14, 14), spread(-14, 14))
    pose = portrait(
        creature,
        look=spread(-2, 2),
        smile=spread(-0.5, 1.3),
        turn=spread(-9, 9),
        shift=shift,
        light=spread(0.8, 1.05),
    )
    return pose.quantize(64)


def card(name: str) -> Image.Image:
    image = Image.new("L", (128, 32), 255)
    ImageDraw.Draw(image).text((64, 16), name.upper(), 0, ImageFont.truetype(BOLD, 26), anchor="mm")
    return image


def save(image: Image.Image, name: str) -> None:
    (HERE / name).parent.mkdir(parents=True, exist_ok=True)
    image.save(HERE / name, optimize=True)


def write_fruit(name: str, each: int, chance: random.Random) -> None:
    """Invented measurements, with a text column."""
    kinds = {"apple": (170, 76, 70), "lemon": (105, 57, 80), "plum": (70, 49, 52)}
    skins = {
        "apple": ("red", "green", "yellow"),
        "lemon": ("yellow", "green"),
        "plum": ("red", "yellow"),
    }
    with (HERE / name).open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["weight_g", "width_mm", "height_mm", "skin", "fruit"])
        for fruit in [*kinds] * each:
            sizes = [round(chance.gauss(size, size / 9), 1) for size in kinds[fruit]]
            table.writerow([*sizes, chance.choice(skins[fruit]), fruit])


def write_points(name: str, each: int, noise: float, place, chance: random.Random) -> None:
    """Two kinds of point. `place(t, sign)` is where one lies, for t from 0 to 1."""
    with (HERE / name).open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["x", "y", "kind"])
        for number in range(each):
            for sign, kind in ((-1, "cross"), (1, "dot")):
                point = place(number / (each - 1), sign)
                table.writerow([*(round(chance.gauss(value, noise), 2) for value in point), kind])


def blob(t: float, sign: int) -> tuple:
    return 0.7 + 0.9 * sign, 0.5 + 0.6 * sign


def moon(t: float, sign: int) -> tuple:
    return sign * (math.cos(math.pi * t) - 0.5), sign * (math.sin(math.pi * t) - 0.25)


def arm(t: float, sign: int) -> tuple:
    turn, radius = 3.2 * math.pi * t, sign * (0.4 + 3 * t)
    return radius * math.cos(turn), radius * math.sin(turn)


def write_workbook(stem: str) -> None:
    book = openpyxl.Workbook()
    with (HERE / f"{stem}.csv").open(newline="") as file:
        for row in csv.reader(file):
            book.active.append([float(cell) if cell[0].isdigit() else cell for cell in row])
    book.save(HERE / f"{stem}.xlsx")


BALLOONS = {"red": (225, 50, 60), "green": (30, 150, 70), "blue": (60, 100, 250)}  # equally grey


def balloon(colour: tuple, chance: random.Random) -> Image.Image:
    pen, spread = Pen("#eef3f6", 0, 0), chance.uniform
    x, y, size, light = spread(42, 58), spread(36, 46), spread(22, 28), spread(0.85, 1.0)
    pen.shape([(x, y), (x + spread(-9, 9), 98)], None)
    pen.oval(x, y, size, 1.2 * size, tuple(round(light * level) for level in colour))
    pen.oval(x - size / 2.5, y - size / 2, 3, 5, WHITE, edge=False)
    return pen.image.resize((48, 48), Image.Resampling.LANCZOS)


def digit(text: str, chance: random.Random, side: int) -> Image.Image:
    """A light digit on black, with its own slant and weight."""
    image, font = Image.new("L", (112, 112)), ImageFont.truetype(own_font(), 92)
    ImageDraw.Draw(image).text((56, 56), text, 255, font, "mm", stroke_width=chance.randrange(4))
    turned = image.rotate(chance.uniform(-14, 14), Image.Resampling.BICUBIC)
    return turned.resize((side, side), Image.Resampling.LANCZOS)


def on_paper(mark: Image.Image) -> Image.Image:
    """The mark in blue ink, near a corner of a page that is lit from one side."""
    shade = np.linspace(1, 0.75, 200)[None, :, None] * np.full((150, 1, 3), (250, 244, 225))
    page = Image.fromarray(shade.astype(np.uint8))
    page.paste("#25347a", (125, 20), mark)
    return page


def write_braking(chance: random.Random) -> None:
    """Invented stopping distances, which grow with the square of the speed."""
    with (HERE / "braking.csv").open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["speed_kmh", "distance_m"])
        for speed in range(10, 130, 2):
            table.writerow([speed, round(0.3 * speed + 0.007 * speed**2 + chance.gauss(0, 2), 1)])


# Each pair is an input and its target, with + for 1 and - for -1.
# The first two inputs are orthogonal. The third overlaps both, and so causes crosstalk.
HEBB_PAIRS = {"++--": "+-", "+-+-": "-+", "+++-": "++"}
# More pairs than inputs. Threshold units can learn them, but least squares gets two signs wrong.
CROWDED_PAIRS = {
    "++--+++-": "+-",
    "++---+-+": "+-",
    "--++-+--": "-+",
    "++++++-+": "++",
    "+-++---+": "--",
    "+--++--+": "--",
    "-++-+-++": "-+",
    "--++----": "++",
    "++-+--+-": "++",
    "------++": "--",
    "++-+----": "++",
    "-----++-": "-+",
}


def write_signs(name: str, letter: str, rows: list[str]) -> None:
    with (HERE / name).open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(f"{letter}{column + 1}" for column in range(len(rows[0])))
        table.writerows([1 if sign == "+" else -1 for sign in row] for row in rows)


def write_pairs(stem: str, pairs: dict[str, str]) -> None:
    write_signs(f"{stem}-inputs.csv", "x", list(pairs))
    write_signs(f"{stem}-targets.csv", "t", list(pairs.values()))


def main() -> None:
    chance = random.Random(0)
    for creature in SKIES:
        name = creature.__name__
        save(portrait(creature), f"faces/{name}.png")
        save(card(name), f"names/{name}.png")
        for number in range(1, 6):
            save(snapshot(creature, chance), f"album/{name}/{number}.png")
        for number in (6, 7):
            save(snapshot(creature, chance), f"unseen/{name}/{number}.png")
    save(portrait(fox), "face.png")
    save(portrait(pig), "more/faces/pig.png")
    save(card("pig"), "more/names/pig.png")

    save(portrait(cat, look=2, smile=-0.5), "cues/new-cat.png")
    save(portrait(bear, look=-1.5, smile=0.2, turn=1.5), "cues/new-bear.png")
    save(portrait(rabbit, light=0.45), "cues/dark-rabbit.png")
    save(ImageChops.offset(portrait(robot), 5, -4), "cues/shifted-robot.png")
    grey = np.asarray(portrait(owl).convert("L"))[None]
    speckled = speckle(grey, 0.5, np.uint8([0, 255]), np.random.default_rng(0))
    save(Image.fromarray(speckled[0]), "cues/speckled-owl.png")
    covered = portrait(panda)
    covered.paste("#c0392b", (0, 52, SIDE, SIDE))
    save(covered, "cues/covered-panda.png")
    save(portrait(alien), "cues/stranger.png")

    for letter, rows in LETTERS.items():
        pixels = np.array([[255 * (bit == "0") for bit in row] for row in rows], np.uint8)
        save(Image.fromarray(pixels.repeat(4, 0).repeat(4, 1)), f"letters/{letter}.png")
    write_fruit("fruit.csv", 40, chance)
    write_fruit("new-fruit.csv", 2, chance)
    write_workbook("fruit")
    for name, colour in BALLOONS.items():
        for number in range(1, 9):
            save(balloon(colour, chance), f"balloons/{name}/{number}.png")
    save(balloon(BALLOONS["green"], chance), "balloon.png")
    for text in "0123456789":
        for number in range(1, 9):
            save(digit(text, chance, 28), f"digits/{text}/{number}.png")
    save(on_paper(digit("7", chance, 60)), "paper.png")
    write_points("blobs.csv", 15, 0.45, blob, chance)
    write_points("moons.csv", 80, 0.09, moon, chance)
    write_points("spiral.csv", 100, 0.08, arm, chance)
    for name, outputs in (("and", "0001"), ("xor", "0110")):
        rows = (f"{row // 2},{row % 2},{output}\n" for row, output in enumerate(outputs))
        (HERE / f"{name}.csv").write_text("x1,x2,target\n" + "".join(rows))
    write_braking(random.Random(0))
    write_pairs("hebb", HEBB_PAIRS)
    write_pairs("crowded", CROWDED_PAIRS)


if __name__ == "__main__":
    main()
