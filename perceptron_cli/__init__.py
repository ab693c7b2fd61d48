"""Store pictures in a perceptron, recall them from a cue, and see why it works.

docs/python.md describes these functions. They are imported on first use, and NumPy with them.
"""

from typing import TYPE_CHECKING

from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener

if TYPE_CHECKING:
    from perceptron_cli.api import add, evaluate, forget, load, recall, save, store, train

__version__ = "3.0.0"
__all__ = [
    "InputError",
    "Listener",
    "add",
    "evaluate",
    "forget",
    "load",
    "recall",
    "save",
    "store",
    "train",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from perceptron_cli import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
