"""Run the commands that the docs show. As a script, write their output and pictures back."""

import os
import pty
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, suppress
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.M | re.S)


def on_terminal(command, **variables):
    """Return what a shell command prints on a terminal of 80 columns: stdout, and then stderr.

    Each has a terminal of its own, because the order in which they would mix is a race.
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    settings = {"PATH": path, "TERM": "dumb", "COLUMNS": "80", "PYTHONUTF8": "1", "NO_COLOR": ""}
    readers, writers = zip(pty.openpty(), pty.openpty(), strict=True)
    with (
        subprocess.Popen(
            ["bash", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=writers[0],
            stderr=writers[1],
            env=os.environ | settings | variables,
        ),
        ThreadPoolExecutor(2) as pool,
    ):
        for writer in writers:
            os.close(writer)
        return "".join(pool.map(_printed, readers))


def _printed(reader):
    chunks = []
    with suppress(OSError):  # Linux ends a terminal's output with an error
        while chunk := os.read(reader, 65536):
            chunks.append(chunk)
    os.close(reader)
    return b"".join(chunks).decode()


def rerun(page):
    """Return the page with the output that its commands give now, in the current folder.

    A command shown with no output keeps none. Output that starts with "..." keeps only its end.
    """

    def run_block(block):
        kind, text = block.groups()
        if kind == "python":
            subprocess.run([sys.executable, "-c", text], check=True)
            return block[0]
        lines = []
        for step in re.split(r"^\$ ", text, flags=re.M)[1:]:
            command, *shown = step.splitlines()
            printed = on_terminal(command)
            assert shown or not re.search("error:|Error|Traceback", printed), printed
            output = [
                line.rstrip().expandtabs()
                for line in printed.replace("\r", "").strip("\n").splitlines()
            ]
            if shown[:1] == ["..."]:
                output = ["...", *output[1 - len(shown) :]]
            lines += [f"$ {command}", *(output if shown else [])]
        return "\n".join(["```console", *lines, "```"])

    return BLOCK.sub(run_block, page.read_text())


if __name__ == "__main__":
    for page in PAGES:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            os.symlink(ROOT / "samples", "samples")
            page.write_text(rerun(page))
            for name in re.findall(r"--plot ([\w-]+\.(?:png|gif))", page.read_text()):
                if f"images/{name}" in page.read_text():
                    shutil.copy(name, ROOT / "docs/images")
