"""Keeping an album of people. The faces here are toys: see toy_faces.py."""

import csv
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from material import save
from PIL import Image
from sklearn.cluster import AgglomerativeClustering
from toy_faces import scene, use_toy_networks

import perceptron_cli as perceptron
from perceptron_cli.faces.alignment import similarity
from perceptron_cli.faces.finder import FaceFinder
from perceptron_cli.faces.grouping import group_faces
from perceptron_cli.write.lettering import draw_card

NAMES = ["ada", "bo", "cy", "di"]
ADA, BO, CY, DI = range(4)
STRANGER, OTHER_STRANGER = 20, 21


@pytest.fixture(autouse=True)
def _toy_networks(monkeypatch):
    use_toy_networks(monkeypatch)


def pairs():
    for person, name in enumerate(NAMES):
        scene(f"faces/{name}.png", [person])
        save(f"names/{name}.png", draw_card(name.upper()))
    return "faces names"


def album(counts=(3, 3, 3, 3)):
    for person, count in enumerate(counts):
        for number in range(count):
            scene(f"album/{NAMES[person]}/{number}.png", [person], number)
    return "album"


@pytest.fixture(params=["store pairs", "store album", "train pairs", "train album"])
def people(cli, request):
    command, kind = request.param.split()
    (made,) = cli.json(command, pairs() if kind == "pairs" else album(), "-o w.npz")
    assert made["hidden"] == "faces"


@pytest.fixture
def face_memory(cli):
    cli("store", pairs(), "-o w.npz")


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*.*"))


@pytest.mark.parametrize(
    "line", ["store album -o w.npz", "evaluate w.npz album", "add w.npz album"]
)
def test_photos_of_people_get_no_note_about_their_sizes(cli, line):
    cli("store", album(), "-o w.npz")
    photo = Image.open("album/ada/0.png")
    larger = photo.resize((2 * photo.width, 2 * photo.height), Image.Resampling.NEAREST)
    larger.save("album/ada/0.png")
    assert "sizes" not in cli(line).err
    assert "2 sizes" in cli("store album -o whole.npz --hidden none").err


def test_each_face_gets_an_answer_with_its_box_largest_first(cli, people):
    scene("group.png", [STRANGER, CY, ADA], 9)
    records = cli.json("recall w.npz group.png")
    assert [(record["name"], record["box"]) for record in records] == [
        (None, [10, 20, 91, 91]),
        ("cy", [110, 20, 78, 78]),
        ("ada", [210, 20, 65, 65]),
    ]
    lines = [line.split("\t") for line in cli("recall w.npz group.png --top 2").out.splitlines()]
    assert [(line[1], line[3]) for line in lines[:2]] == [
        ("-", "10,20,91,91"),
        ("cy", "110,20,78,78"),
    ]


def test_brief_has_a_line_for_each_cue_and_any_named_face_makes_a_cue_known(cli, people):
    cues = [scene("a.png", [STRANGER, CY, ADA], 9), scene("b.png", [STRANGER, BO], 9)]
    assert cli.names("w.npz", *cues) == ["cy\tada", "bo"]
    cues = [scene("c.png", [STRANGER, OTHER_STRANGER]), scene("d.png", [])]
    assert cli.names("w.npz", *cues, code=1) == ["-", "-"]
    Path("bad.png").write_text("no picture")
    assert cli.names("w.npz bad.png missing.png b.png", code=2) == ["-", "-", "bo"]


@pytest.mark.parametrize("option", ["", "--guess"])
def test_a_photo_with_no_face_gets_one_unknown_answer(cli, people, option):
    (record,) = cli.json("recall w.npz", scene("empty.png", []), option, code=1)
    assert (record["name"], record["box"], record["score"]) == (None, None, 0)


def test_a_photo_with_no_face_is_no_guess_at_the_first_name(cli, people):
    for person, name in enumerate(NAMES):
        scene(f"new/{name}/face.png", [person], 9)
        scene(f"new/{name}/turned-away.png", [], 9)
    (record,) = cli.json("evaluate w.npz new")
    assert (record["precision"], record["confusion"]) == ([1] * 4, np.eye(4).tolist())


def test_evaluate_counts_a_photo_by_the_face_of_its_name(cli, people):
    scene("new/ada/beside-bo.png", [BO, ADA], 9)
    scene("new/ada/misfiled.png", [CY], 9)
    scene("new/bo/turned-away.png", [], 9)
    scene("new/bo/alone.png", [BO], 9)
    scene("new/nobody/1.png", [STRANGER])
    (record,) = cli.json("evaluate w.npz new")
    expected = {"named_rightly": 0.5, "named_wrongly": 0.25, "refused": 0.25, "strangers_named": 0}
    assert record == record | expected


def test_outputs_are_those_of_the_largest_named_face(cli, face_memory):
    scene("group.png", [STRANGER, CY, ADA], 9)
    cli("recall w.npz group.png -o card.png")
    np.testing.assert_array_equal(Image.open("card.png"), draw_card("CY"))
    cli("recall w.npz group.png group.png -o r.npy")
    assert np.load("r.npy").shape == (2, 4096)


def test_the_table_of_answers_has_a_row_for_each_face(cli, face_memory):
    cues = scene("group.png", [STRANGER, CY], 9), scene("empty.png", [])
    for _ in range(2):
        cli("recall w.npz", *cues, "-o answers.csv", code=1)
    rows = list(csv.DictReader(Path("answers.csv").read_text().splitlines()))
    assert [(row["cue"], row["left"], row["width"], row["predicted"]) for row in rows] == [
        ("group.png", "10", "91", ""),
        ("group.png", "110", "78", "cy"),
        ("empty.png", "", "", ""),
    ]


def test_a_memory_of_faces_has_the_textbook_weights(cli, face_memory):
    cli("store faces names --hidden none -o plain.npz")
    for key in ("weights", "inputs", "targets"):
        own, plain = (perceptron.load(file).network.output for file in ("w.npz", "plain.npz"))
        np.testing.assert_array_equal(getattr(own, key), getattr(plain, key))
    cue = scene("new.png", [ADA], 9)
    assert cli.json("recall w.npz --raw", cue) == cli.json("recall plain.npz --raw", cue)


def test_a_stored_or_damaged_picture_needs_no_face_found(cli, face_memory, monkeypatch):
    monkeypatch.delattr(FaceFinder, "_detect")
    (record,) = cli.json("recall w.npz faces/bo.png")
    assert record == record | {"score": 1, "second_look": False, "box": [10, 20, 91, 91]}
    records = cli.json("recall w.npz faces --noise 0.5")
    assert [(record["name"], record["repaired"]) for record in records] == [
        (n, True) for n in NAMES
    ]


def test_the_background_of_a_stored_picture_names_nobody(cli):
    for folder, name, faces in (
        ("faces", "ada", [ADA]),
        ("new", "a", [STRANGER]),
        ("new", "b", []),
    ):
        with Image.open(scene("scene.png", faces, background=1)) as small:
            wide = Image.open(scene("empty.png", [], background=1)).resize((640, 400))
            wide.paste(small)
        save(f"{folder}/{name}.png", wide)
    assert cli.json("store faces -o w.npz")[0]["hidden"] == "faces"
    assert cli.names("w.npz new", code=1) == ["-", "-"]


def test_of_several_faces_the_one_that_the_other_photos_show_is_stored(cli):
    scene("album/ada/1.png", [STRANGER, ADA], 1)
    scene("album/ada/2.png", [OTHER_STRANGER, ADA], 2)
    scene("album/bo/1.png", [BO], 1)
    scene("album/cy/1.png", [BO, CY], 2)  # The largest face is known to be someone else's.
    assert not cli("store album -o w.npz").err
    cues = [scene(f"{person}.png", [person], 9) for person in (ADA, BO, CY, STRANGER)]
    assert cli.names("w.npz", *cues, code=1) == ["ada", "bo", "cy", "-"]


def test_doubtful_photos_and_photos_with_no_face_are_listed(cli):
    pairs()
    scene("faces/ada.png", [ADA, STRANGER])
    scene("faces/dog.png", [])
    notes = cli("store faces -o w.npz").err
    assert "largest of several possible faces in faces/ada.png" in notes
    assert "No face was found in 1 photo: faces/dog.png" in notes
    assert cli.names("w.npz faces/dog.png", scene("new.png", [ADA], 9)) == ["dog", "ada"]


def test_photos_that_mostly_show_no_face_are_not_stored_by_faces(cli):
    for number, faces in enumerate([[ADA], [BO], [], []]):
        scene(f"things/{number}.png", faces, number)
    assert cli.json("store things -o w.npz")[0]["hidden"] == "none"
    cli.refuses("store samples/balloons --hidden faces -o w.npz", saying="No face was found")
    cli.refuses("store samples/fruit.csv --hidden faces -o w.npz", saying="needs pictures")


def test_one_photo_of_a_person_holds_its_own_against_many_of_another(cli):
    cli("store", album((150, 1, 1)), "-o w.npz")
    cues = [scene(f"{person}.png", [person], 999) for person in (ADA, BO, CY)]
    assert cli.names("w.npz", *cues) == NAMES[:3]


def test_names_that_are_kinds_of_face_go_by_whole_pictures(cli):
    for person in range(24):
        with Image.open(scene("scene.png", [person])) as image:
            image.paste((120, 200, 230), (150, 40, 150 + 120 * (person % 2), 100))
            save(f"album/{['plain', 'marked'][person % 2]}/{person}.png", image)
    (made,) = cli.json("store album -o w.npz")
    assert (made["hidden"].startswith("patches"), made["held_out_accuracy"] > 0.9) == (True, True)


def test_a_terminal_gets_short_lines_and_is_told_of_unknown_people(cli, face_memory, monkeypatch):
    for module in ("answers", "output"):
        monkeypatch.setattr(f"perceptron_cli.show.terminal.{module}.on_terminal", lambda: True)
    scene("inbox/a-pair-of-friends.png", [ADA, BO], 5)
    assert "numbered folder" not in cli("recall w.npz inbox --sort-into sorted").err
    for number in range(2):
        scene(f"inbox/guest{number}.png", [STRANGER], number)
    result = cli("recall w.npz inbox --sort-into sorted", code=1)
    assert "numbered folder" in result.err
    assert max(map(len, result.out.splitlines())) <= 80


def test_the_whole_round_of_keeping_an_album(cli, face_memory):
    scene("inbox/pair.png", [ADA, BO], 5)
    scene("inbox/view.png", [])
    scene("inbox/once.png", [30])
    scene("inbox/visit.png", [CY, STRANGER], 6)
    for number in range(2):
        scene(f"inbox/guest{number}.png", [STRANGER], number)
        scene(f"inbox/other{number}.png", [OTHER_STRANGER], number)
    for _ in range(2):  # The second run adds nothing.
        cli("recall w.npz inbox --sort-into sorted", code=1)
    sorted_once = [
        "ada/pair.png",
        "bo/pair.png",
        "cy/visit.png",
        "unknown/1/guest0.png",
        "unknown/1/guest1.png",
        "unknown/1/visit.png",
        "unknown/2/other0.png",
        "unknown/2/other1.png",
        "unknown/once.png",
        "unknown/view.png",
    ]
    assert files("sorted") == sorted_once

    notes = cli("add w.npz sorted/unknown/1 --name Eve").err
    assert all(words in notes for words in ("Drew a card for Eve", "now a recogniser"))
    cli("recall w.npz inbox --sort-into sorted", code=1)
    of_eve = ["Eve/guest0.png", "Eve/guest1.png", "Eve/visit.png"]
    assert files("sorted") == of_eve + sorted_once


def test_an_empty_inbox_is_no_error_and_leaves_no_old_answers(cli, face_memory):
    Path("inbox").mkdir()
    cli("recall w.npz faces -o answers.csv")
    cli("store samples/album -o things.npz")
    for model in ("w.npz", "things.npz"):
        result = cli("recall", model, "inbox --sort-into sorted -o answers.csv --plot p.png")
        assert (result.out, "has no pictures" in result.err) == ("", True)
    assert len(Path("answers.csv").read_text().splitlines()) == 1


def test_add_with_a_name_takes_any_pictures_and_a_card(cli, face_memory):
    card = save("card.png", draw_card("mine"))
    one = scene("IMG_1.png", [STRANGER])
    assert cli.json("add w.npz", one, "--name eve --card", card)[0]["job"] == "pairs"
    cli("recall w.npz", scene("new.png", [STRANGER], 9), "-o out.png")
    np.testing.assert_array_equal(Image.open("out.png"), draw_card("mine"))
    more = [scene(f"IMG_{number}.png", [ADA], number) for number in (2, 3, 4)]
    (record,) = cli.json("add w.npz", *more, "--name ada")
    assert (record["job"], record["names"], record["examples"]) == ("examples", 5, 8)
    cli.refuses("add w.npz", *more, saying="Without --name")


def test_forget_leaves_the_file_as_if_the_person_had_never_been_in_it(cli):
    cli("store", album(), "-o w.npz")
    shutil.rmtree("album/bo")
    cli("store album -o without.npz")
    shutil.rmtree("album")
    cli("forget w.npz bo")
    assert Path("w.npz").read_bytes() == Path("without.npz").read_bytes()


def test_training_on_faces_can_be_resumed(cli):
    cli("train", album(), "--steps 2 -o w.npz")
    cli("train album --resume w.npz -o w.npz")
    assert cli.names("w.npz", scene("new.png", [DI], 9)) == ["di"]


def test_python_gives_the_same_answers_for_files_images_and_arrays():
    images = [Image.open(scene(f"{person}.png", [person])) for person in range(4)]
    images[1] = images[1].crop((0, 0, 120, 140))  # It must not be stretched to the others' shape.
    model = pickle.loads(pickle.dumps(perceptron.store(images, NAMES)))
    path = scene("group.png", [BO, STRANGER], 9)
    for cue in (path, Image.open(path), np.asarray(Image.open(path))):
        answers = perceptron.recall(model, cue)
        assert [(a.name, a.box[0]) for a in answers] == [("bo", 10), (None, 110)]


def test_plots_name_the_faces(cli, people):
    scene("group.png", [STRANGER, CY], 9)
    for options in ("", "--explain"):
        result = cli("recall w.npz group.png --plot p.svg", options, code=None)
        if result.code == 2:  # A recogniser that `train` made keeps no pictures.
            assert (options, "has none" in result.err) == ("--explain", True)
        assert all(word in Path("p.svg").read_text() for word in ("group.png", "unknown", ">cy"))
    cli("inspect w.npz --plot p.svg")
    assert "hidden unit" not in Path("p.svg").read_text()


@given(st.floats(-3, 3), st.floats(0.1, 10), st.integers(0, 99))
def test_alignment_recovers_a_rotation_a_scale_and_a_shift(angle, scale, seed):
    rng = np.random.default_rng(seed)
    points, shift = rng.normal(size=(5, 2)), rng.normal(size=2)
    matrix = scale * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    found = similarity(points, points @ matrix.T + shift)
    np.testing.assert_allclose(found, np.column_stack([matrix, shift]), atol=1e-9)


@given(st.integers(0, 999))
def test_grouping_is_average_linkage(seed):
    features = np.random.default_rng(seed).normal(size=(30, 6))
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    reference = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=1 - 0.45
    )
    labels = reference.fit_predict(features)
    expected = sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))
    assert group_faces(features) == expected


@pytest.mark.parametrize("option", ["", "--hidden faces"])
def test_photos_with_no_face_count_as_missed_and_outlast_the_faces(cli, option):
    for number in range(2):
        scene(f"album/a dog/{number}.png", [], number)
    assert cli.json("store", album((2, 2, 2)), option, "-o w.npz")[0]["hidden"] == "faces"
    assert cli.json("evaluate w.npz album")[0]["accuracy"] == 0.75
    assert "No face is left" in cli("forget w.npz ada bo cy").err
    assert cli.names("w.npz", Path("album/a dog/0.png")) == ["a dog"]


def test_a_person_filed_under_two_names_does_not_turn_faces_off(cli):
    for number in range(6):
        scene(f"album/{['eve', 'evie'][number % 2]}/{number}.png", [STRANGER], number)
    assert cli.json("store", album((2, 2, 2)), "-o w.npz")[0]["hidden"] == "faces"


def test_people_with_one_photo_do_not_drag_the_held_out_figure_down(cli):
    result = cli("store", album((3, 1, 1, 1)), "-o w.npz --json")
    assert (result.records[0]["held_out_accuracy"], result.err) == (1, "")
