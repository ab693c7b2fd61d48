"""Time whole processes side by side, and print rows of a Markdown table."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PEERS = Path(__file__).parent / "peers"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def ours(*arguments):
    return [str(Path(sys.executable).with_name("perceptron")), *map(str, arguments)]


def peer(script, *arguments):
    return [sys.executable, str(PEERS / f"{script}.py"), *map(str, arguments)]


def run(command, memory=False):
    """Run a command with its output piped. GNU time reports its peak memory."""
    with tempfile.NamedTemporaryFile("r") as usage:
        wrapper = ["/usr/bin/time", "-f", "%M", "-o", usage.name] if memory else []
        os.sync()  # so that no run waits for what the one before it wrote
        start = time.perf_counter()
        done = subprocess.run([*wrapper, *command], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode not in (0, 1) or "Traceback" in done.stderr:
            raise RuntimeError(f"{command[:6]} failed:\n{done.stderr}")
        return Run(seconds, int(usage.read().split()[-1]) / 1024 if memory else 0, done.stdout)


def race(*commands, rounds=5):
    """Run the commands in turn, several times over, and return the median run of each."""
    runs = [[run(command) for command in commands] for _ in range(rounds)]
    return [
        own[-1]._replace(seconds=statistics.median(r.seconds for r in own))
        for own in zip(*runs, strict=True)
    ]


def records(*arguments):
    return [json.loads(line) for line in run(ours(*arguments, "--json")).output.splitlines()]


def accuracy(model, *test):
    return records("evaluate", model, *test)[0]["accuracy"]


def duration(seconds):
    return f"{seconds * 1000:.{int(seconds < 0.01)}f} ms" if seconds < 1 else f"{seconds:.3g} s"


def header(*columns):
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def faster(work, beside, own, other, extra=("", "")):
    ratio = other.seconds / own.seconds
    times = (duration(r.seconds) + more for r, more in zip((own, other), extra, strict=True))
    row(
        work,
        beside,
        *times,
        f"{ratio:.1f}x faster" if ratio >= 1.3 else f"{1 / ratio:.2f}x its time",
    )


def best_environment():
    """Let every process choose its best BLAS kernel, buffer its output, and keep its bytecode."""
    for name in (
        "OPENBLAS_CORETYPE",
        "OPENBLAS_L2_SIZE",
        "PYTHONUNBUFFERED",
        "PYTHONDONTWRITEBYTECODE",
    ):
        os.environ.pop(name, None)
