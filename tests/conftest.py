import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from perceptron_cli.cli.main import run
from perceptron_cli.faces.finder import FaceFinder
from perceptron_cli.layers.faces import FaceLayer
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.layers.weights import NoWeights
from perceptron_cli.listener import SILENT

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line, parse_constant=pytest.fail) for line in self.out.splitlines()]


class Cli:
    """Runs command lines in this process. A string is split at spaces, and a path is not."""

    def __init__(self, capsys):
        self.capsys = capsys

    def __call__(self, *parts, code=0):
        words = [w for p in parts for w in (p.split() if isinstance(p, str) else [str(p)])]
        result = Result(run(words), *self.capsys.readouterr())
        assert code is None or result.code == code, result
        return result

    def json(self, *parts, code=0):
        return self(*parts, "--json", code=code).records

    def names(self, *parts, code=0):
        return self("recall", *parts, "--brief", code=code).out.splitlines()

    def scores(self, *parts):
        return [(record["name"], record["score"]) for record in self.json("recall w.npz", *parts)]

    def refuses(self, *parts, saying):
        message = self(*parts, code=2).err
        for words in [saying] if isinstance(saying, str) else saying:
            assert words in message


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    if weights_folder := os.environ.get("PERCEPTRON_WEIGHTS"):
        monkeypatch.setenv("PERCEPTRON_WEIGHTS", os.path.abspath(weights_folder))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PERCEPTRON_DEBUG", "1")
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    os.symlink(Path(__file__).parents[1] / "samples", "samples")


@pytest.fixture
def cli(capsys):
    return Cli(capsys)


@pytest.fixture
def memory(cli):
    cli("store samples/faces samples/names -o w.npz")
    return "w.npz"


@pytest.fixture
def start():
    """Starts the command as a process of its own."""

    def start(line, python=(), **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, *python, "-m", "perceptron_cli", *line.split()]
        return subprocess.Popen(command, **pipes | options)

    return start


@pytest.fixture
def face_weights():
    try:
        FaceFinder(SILENT).prepare()
        FaceLayer().prepare(SILENT)
    except NoWeights as error:
        pytest.skip(str(error))


@pytest.fixture
def real_weights():
    try:
        PretrainedLayer(None).prepare(SILENT)
    except NoWeights as error:
        pytest.skip(str(error))
