"""The command as a process: start-up, pipes, terminals, signals and full disks."""

import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from material import folder
from test_hub import CONTENT, FILE, IN_CACHE, serving
from toy_faces import scene, use_toy_networks
from transcripts import on_terminal

from perceptron_cli import __version__
from perceptron_cli.cli.main import COMMANDS
from perceptron_cli.layers.weights import verified_path
from perceptron_cli.listener import SILENT

KILLS = int(os.environ.get("PERCEPTRON_KILLS", 4))


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", "numpy rich"),
        ("gates a^b", "numpy rich"),
        ("activations 1 2", "PIL rich matplotlib"),
        ("recall w.npz samples/face.png", "rich matplotlib pyarrow pillow_heif ssl"),
    ],
)
def test_start_up_loads_only_what_is_needed(start, memory, line, unwanted):
    process = start(line, python=["-X", "importtime"], text=True)
    loaded = {row.split("|")[-1].strip() for row in process.communicate()[1].splitlines()}
    assert (process.returncode, "typer" in loaded) == (0, True)
    assert not loaded & set(unwanted.split())


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_help_has_an_example(cli, command):
    assert f"Example: perceptron {command}" in cli(command, "--help").out


def test_version_and_completion(cli, monkeypatch):
    assert cli("--version").out == f"perceptron {__version__}\n"
    monkeypatch.setenv("_PERCEPTRON_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "perceptron recall --gu")
    monkeypatch.setenv("COMP_CWORD", "2")
    assert cli().out.split() == ["--guess"]


def test_ctrl_c_gives_130(start, memory):
    os.mkfifo("cue")
    process = start(
        "recall w.npz cue", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    with open("cue", "wb"):  # opens once the command is waiting to read
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1].strip(), process.returncode) == (b"", 130)


def test_a_terminal_gets_pictures_and_colour_unless_told_not_to(cli):
    folder("faces", ["[red]:smile:.png", "b.png"])
    cli("store faces -o w.npz")
    coloured = on_terminal("perceptron recall w.npz faces/*red*", TERM="xterm-256color")
    assert all(part in coloured for part in ("▀", "\x1b[", "[red]:smile:"))
    plain = on_terminal(
        "perceptron recall w.npz faces/*red*; perceptron inspect w.npz",
        TERM="xterm-256color",
        NO_COLOR="1",
    )
    assert "█" in plain
    assert "38;5" not in plain
    assert "b, [red]:smile:" in plain or "[red]:smile:, b" in plain


COMMAND = "import perceptron_cli.__main__"
WITH_TOY_FACES = (
    "import pytest, toy_faces; toy_faces.use_toy_networks(pytest.MonkeyPatch());" + COMMAND
)


def stopped_at(size, line, script, action):
    limit = (
        f"import sys; sys.path.append({str(Path(__file__).parent)!r});"
        f"from resource import *; from signal import *; signal(SIGXFSZ, {action});"
        f"setrlimit(RLIMIT_CORE, (0, 0)); setrlimit(RLIMIT_FSIZE, ({size}, {size}));"
    )
    command = [sys.executable, "-B", "-c", limit + script, *line.split()]
    return subprocess.run(command, capture_output=True, timeout=120)


def killed_at(size, line, script=COMMAND):
    """The system itself kills the process, at this byte of the new file."""
    return stopped_at(size, line, script, "SIG_DFL")


def full_at(size, line, script=COMMAND):
    """Writing fails at this byte of the new file, as on a full disk."""
    return stopped_at(size, line, script, "SIG_IGN")


@pytest.mark.parametrize("line", ["store samples/album -o w.npz", "forget w.npz cat"])
def test_a_full_disk_leaves_the_old_model(start, memory, line):
    before = Path(memory).read_bytes()
    process = start(
        line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))
    )
    assert b"Cannot write w.npz" in process.communicate()[1]
    assert (process.returncode, Path(memory).read_bytes()) == (2, before)
    assert sorted(os.listdir()) == ["samples", "w.npz"]


@pytest.mark.parametrize(
    "line", ["store samples/album -o w.npz", "add w.npz samples/more/faces samples/more/names"]
)
def test_a_kill_in_the_middle_of_a_write_leaves_the_whole_old_model(memory, line):
    old, chance = Path(memory).read_bytes(), random.Random(0)
    for _ in range(KILLS):
        size = chance.randrange(1, len(old))
        killed = killed_at(size, line)
        (draft,) = Path().glob(".*.part")
        assert (killed.returncode, draft.stat().st_size) == (-signal.SIGXFSZ, size)
        assert Path(memory).read_bytes() == old
        draft.unlink()


@pytest.mark.parametrize(
    "line",
    [
        "store samples/faces -o x --size 9000x9000",
        "store samples/album -o x --hidden patches:9000",
        "train samples/album -o x --hidden 1000000000",
        "train samples/album -o x --hidden 16000,16000",
        "train samples/album -o x --hidden 1,1,1,1,1,1,1,1,1",
        "capacity --inputs 100000",
        "capacity --trials 1000000",
        "inspect big.npz --export W.npy",
    ],
)
def test_input_past_a_limit_is_refused(cli, line):
    folder("big", ["a.png"], width=256, height=256)
    cli("store big big -o big.npz")
    shutil.rmtree("big")
    cli.refuses(line, saying="the limit is")


def test_a_log_that_an_activation_leaves_open_is_whole(start):
    Path("mine.py").write_text(
        "log = open('log', 'w')\ndef g(x):\n    log.write('called ')\n    return x\n"
    )
    for option in ("mine.py:g", "mine:g"):
        start(f"store samples/faces -o w.npz --activation {option}").communicate()
        assert Path("log").read_text().startswith("called ")


@pytest.mark.parametrize("stream", range(3))
def test_a_closed_stream_changes_no_exit_code(start, memory, stream):
    for cue, code in (("samples/face.png", 0), ("gone.png", 2), *[("-", 2)] * (stream == 0)):
        process = start(f"recall w.npz {cue}", preexec_fn=lambda: os.close(stream))
        assert (b"Traceback" in b"".join(process.communicate()), process.returncode) == (
            False,
            code,
        )


def test_a_model_comes_through_a_pipe(start, memory):
    process = start("recall /dev/stdin samples/face.png --brief", stdin=subprocess.PIPE)
    assert process.communicate(Path(memory).read_bytes()) == (b"fox\n", b"")


def test_an_unexpected_error_gives_exit_2_and_no_traceback(cli, monkeypatch):
    monkeypatch.setattr("perceptron_cli.teach.capacity.cover", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        cli("capacity --inputs 2 --trials 1")
    monkeypatch.delenv("PERCEPTRON_DEBUG")
    cli.refuses("capacity --inputs 2 --trials 1", saying=["ZeroDivisionError", "This is a bug"])


def test_slow_work_gets_a_progress_bar_on_a_terminal_alone():
    Path("slow.py").write_text(
        "import itertools, time\n"
        "time.monotonic = itertools.count().__next__  # each look at the clock takes a second\n"
        "import perceptron_cli.__main__"
    )
    line = "python slow.py capacity --inputs 2 --trials 2 --json"
    shown = on_terminal(line, TERM="xterm")
    shares = [int(share) for share in re.findall(r"Storing.*?(\d+)%", shown)]
    assert (shares == sorted(shares), shares[-1], 50 in shares) == (True, 100, True)
    assert "Storing" not in on_terminal(f"{line} 2>&1 | cat", TERM="xterm")


def contents(path):
    return path.read_bytes() if path.exists() else None


def check_stopped_writes(path, size, line, script=COMMAND):
    """Fill the disk, then kill the command, while it writes a file of this size."""
    before, chance = contents(path), random.Random(0)
    full = full_at(size // 2, line, script)
    assert b"Cannot write" in full.stderr
    assert (full.returncode, contents(path), list(Path().rglob(".*.part"))) == (2, before, [])
    for _ in range(KILLS // 4):
        byte = chance.randrange(1, size)
        killed = killed_at(byte, line, script)
        assert (killed.returncode, contents(path)) == (-signal.SIGXFSZ, before)
        assert byte in [draft.stat().st_size for draft in Path().rglob(".*.part")]


@pytest.mark.parametrize(
    "line",
    [
        "recall w.npz samples/unseen --guess -o out.csv",
        "recall w.npz samples/unseen --guess -o out.xlsx",
        "recall numbers.npz samples/braking.csv -o out.csv",
        "recall numbers.npz samples/braking.csv -o out.xlsx",
        "recall numbers.npz samples/braking.csv -o out.npy",
        "evaluate numbers.npz samples/braking.csv --plot out.png",
        "trace samples/and.csv --plot out.gif",
        "trace samples/xor.csv --hidden 2 --activation tanh --epochs 3 --plot out.png",
    ],
)
def test_a_full_disk_or_a_kill_leaves_the_old_output(cli, memory, line):
    path = Path(line.split()[-1])
    cli("store samples/braking.csv --label distance_m -o numbers.npz")
    cli(line)
    whole = path.read_bytes()
    check_stopped_writes(path, len(whole), line)
    cli(line)
    assert path.read_bytes() == whole or path.suffix == ".xlsx"  # A workbook records the time.


def test_a_full_disk_or_a_kill_leaves_no_half_sorted_picture(cli, memory):
    line, copy = "recall w.npz samples/face.png --sort-into out", Path("out/fox/face.png")
    whole = Path("samples/face.png").read_bytes()
    check_stopped_writes(copy, len(whole), line)
    cli(line)
    assert copy.read_bytes() == whole


@pytest.fixture
def _people(cli, monkeypatch):
    """A model of one person, a new photo of her, and two of a stranger."""
    use_toy_networks(monkeypatch)
    scene("faces/ada.png", [0])
    scene("ada.png", [0], 1)
    for number in range(2):
        scene(f"guest/{number}.png", [20], number)
    cli("store faces -o w.npz")


@pytest.mark.usefixtures("_people")
def test_a_full_disk_or_a_kill_leaves_the_old_plot_of_a_photo(cli):
    line, plot = "recall w.npz ada.png --plot out.png", Path("out.png")
    cli(line)
    check_stopped_writes(plot, plot.stat().st_size, line, WITH_TOY_FACES)


@pytest.mark.usefixtures("_people")
@pytest.mark.parametrize(
    ("cue", "photo", "copy"),
    [("ada.png", "ada.png", "out/ada/ada.png"), ("guest", "guest/0.png", "out/unknown/1/0.png")],
)
def test_sorting_faces_goes_on_after_a_full_disk_or_a_kill(cli, cue, photo, copy):
    line, whole = f"recall w.npz {cue} --sort-into out", Path(photo).read_bytes()
    check_stopped_writes(Path(copy), len(whole), line, WITH_TOY_FACES)
    cli(line, code=None)
    assert contents(Path(copy)) == whole


def test_a_full_disk_or_a_kill_leaves_no_half_fetched_weights(monkeypatch):
    fetch = (
        "from perceptron_cli.layers.weights import HubFile, verified_path;"
        f"from perceptron_cli.listener import SILENT; verified_path({FILE!r}, SILENT)"
    )
    cached, chance = Path("cache", IN_CACHE), random.Random(0)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setenv("HF_HUB_CACHE", "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        assert b"the cache cannot be written" in full_at(FILE.size // 2, "", fetch).stderr
        assert os.listdir(cached.parent) == []
        for _ in range(KILLS // 4):
            killed = killed_at(chance.randrange(1, FILE.size), "", fetch)
            assert (killed.returncode, cached.exists()) == (-signal.SIGXFSZ, False)
        assert verified_path(FILE, SILENT).read_bytes() == CONTENT
