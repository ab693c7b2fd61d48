"""Print the tables of docs/performance.md: python benchmarks/run.py DATA [SECTION...]"""

import argparse
import compileall
import os
import tempfile
from importlib import import_module
from pathlib import Path

from harness import best_environment

SECTIONS = {
    "frozen": "frozen",
    "regression": "regression",
    "tables": "table_accuracy",
    **dict.fromkeys(("people", "finding", "masks"), "people"),
    **dict.fromkeys(("people_speed", "people_scale"), "people_speed"),
    **dict.fromkeys(("faces", "repair", "digits", "rosenblatt"), "accuracy"),
    **dict.fromkeys(("flowers", "cifar", "paper", "forward_pass"), "photos"),
    **dict.fromkeys(("pretrained", "arrays", "answers", "numbers", "hard"), "jobs"),
    **dict.fromkeys(("scripts", "calls"), "interface"),
    **dict.fromkeys(("strangers", "held_out", "probabilities"), "honesty"),
    **dict.fromkeys(
        ("pairs", "folders", "training", "table", "kernel", "scale", "terminal"), "speed"
    ),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="a folder of data sets: see docs/performance.md")
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
parser.add_argument("--fashion", type=Path, default="/usr/share/datasets/fashion-mnist")
arguments = parser.parse_args()

best_environment()
os.environ["BENCHMARK_DATA"] = str(arguments.data.resolve())
os.environ["BENCHMARK_FASHION"] = str(arguments.fashion.resolve())
compileall.compile_dir(Path(__file__).parents[1] / "perceptron_cli", quiet=1)
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    for section in arguments.sections or SECTIONS:
        getattr(import_module(SECTIONS[section]), section)()
