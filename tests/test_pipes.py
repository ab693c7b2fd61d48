"""A closed pipe stops the printing, and nothing else."""

import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def closed_pipe():
    """The writing end of a pipe whose reader has gone."""
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
@pytest.mark.parametrize(
    "option",
    [
        "-o out/answers.csv",
        "-o out/answers.csv --json",
        "-o out/outputs.npy",
        "-o out/cards/",
        "--sort-into out",
        "--plot out/plot.png",
    ],
)
@pytest.mark.usefixtures("memory")
def test_recall_finishes_its_files(cli, start, closed_pipe, stream, option):
    # The error about the missing cue makes both streams write before the last cue is read.
    line = f"recall w.npz samples/faces/cat.png gone.png samples/faces/owl.png {option}"
    os.mkdir("out")
    cli(line, code=2)
    expected = files_in("out")
    shutil.rmtree("out")
    os.mkdir("out")

    process = start(line, **{stream: closed_pipe})
    out, err = process.communicate()

    assert process.returncode == 141
    assert expected
    assert files_in("out") == expected
    if stream == "stdout":
        assert len(err.splitlines()) == 1
    else:
        assert b"owl" in out


def test_a_model_is_saved_though_text_was_printed_before(cli, start, closed_pipe):
    Path("noisy.py").write_text(
        "import sys\n"
        "def g(x):\n"
        "    print('called', flush=True)\n"
        "    print('called', file=sys.stderr)\n"
        "    return x\n"
    )
    line = "store samples/faces -o w.npz --activation noisy.py:g"
    assert start(line, stdout=closed_pipe, stderr=closed_pipe).wait() == 141
    assert cli.json("inspect w.npz")[0]["names"] == 8


@pytest.mark.parametrize(
    "line",
    ["--help", "--version", "trace samples/and.csv --json", "activations" + " 1" * 30_000],
    ids=lambda line: line.split()[0],
)
def test_a_command_that_only_prints_ends_quietly(start, closed_pipe, line):
    process = start(line, stdout=closed_pipe)
    _, err = process.communicate()
    assert (process.returncode, err) == (141, b"")


def test_recall_with_no_file_to_write_reads_no_further_cue(start, memory, closed_pipe):
    many_cues = "samples/faces " * 100
    process = start(f"recall w.npz {many_cues} gone.png", stdout=closed_pipe)
    _, err = process.communicate()
    assert (process.returncode, err) == (141, b"")


def test_a_closed_pipe_does_not_hide_a_file_that_was_not_written(start, memory, closed_pipe):
    Path("out").mkdir()
    Path("out/owl").write_text("This file is in the way of the folder.")
    line = "recall w.npz samples/faces/cat.png gone.png samples/faces/owl.png --sort-into out"
    process = start(line, stdout=closed_pipe)
    _, err = process.communicate()
    assert process.returncode == 2
    assert b"out/owl" in err


def test_a_closed_socket_raises_an_error_and_does_not_kill(start):
    Path("talks.py").write_text(
        "import contextlib, socket\n"
        "ours, theirs = socket.socketpair()\n"
        "theirs.close()\n"
        "with ours, contextlib.suppress(BrokenPipeError):\n"
        "    ours.send(b'hello')\n"
        "def g(x):\n"
        "    return x\n"
    )
    process = start("store samples/faces -o w.npz --activation talks.py:g")
    process.communicate()
    assert process.returncode == 0
