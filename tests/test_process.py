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
from transcripts import on_terminal

from perceptron_cli import __version__
from perceptron_cli.cli.main import COMMANDS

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


def killed_at(size, line):
    """The system itself kills the process, at this byte of the new file."""
    script = (
        "from resource import *; from signal import *; signal(SIGXFSZ, SIG_DFL);"
        f"setrlimit(RLIMIT_CORE, (0, 0)); setrlimit(RLIMIT_FSIZE, ({size}, {size}));"
        "import perceptron_cli.__main__"
    )
    return subprocess.run([sys.executable, "-B", "-c", script, *line.split()], capture_output=True)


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


WRITERS = {
    "out.csv": "recall w.npz samples/unseen --guess -o out.csv",
    "out.gif": "trace samples/and.csv --plot out.gif",
    "out/fox/face.png": "recall w.npz samples/face.png --sort-into out",
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_or_a_kill_leaves_no_half_written_output(cli, start, memory, name):
    line, chance = WRITERS[name], random.Random(0)
    cli(line)
    whole = Path(name).read_bytes()
    if "--sort-into" in line:  # a copy that is there is never written again
        Path(name).unlink()

    def left():
        return Path(name).read_bytes() if Path(name).exists() else None

    before = left()
    process = start(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
    assert b"Cannot write" in process.communicate()[1]
    assert (process.returncode, left(), list(Path(name).parent.glob(".*.part"))) == (2, before, [])
    for _ in range(KILLS // 4):
        killed = killed_at(chance.randrange(1, len(whole)), line)
        assert (killed.returncode, left()) == (-signal.SIGXFSZ, before)
    cli(line)
    assert left() == whole


def test_a_terminal_gets_a_long_error_broken_between_words(cli):
    line = "store samples/braking.csv -o w.npz"
    shown = on_terminal(f"perceptron {line}")
    assert max(map(len, shown.splitlines())) <= 80
    assert shown.split() == cli(line, code=2).err.split()
