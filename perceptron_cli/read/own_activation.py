"""The user's own activation. Only an option that the user gives ever causes an import."""

import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import NoReturn

import numpy as np

from perceptron_cli.core.activations import BUILT_IN, Activation, Function
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError
from perceptron_cli.model.model import Model


def named_activation(option: str | Function) -> Activation:
    """Return the activation for a function, a built-in name, `module:name` or `file.py:name`."""
    if callable(option):
        return _checked(option, f"python:{getattr(option, '__name__', 'function')}")
    if option.lower() in BUILT_IN:
        return BUILT_IN[option.lower()]
    place, _, name = option.rpartition(":")
    if not place:
        raise InputError(
            f"--activation {option} is not one of {', '.join(BUILT_IN)}, "
            "and not of the form file.py:function or module:function."
        )
    try:
        function = getattr(_imported(place), name)
    except Exception as error:  # the user's code may raise anything
        raise InputError(f"Cannot load --activation {option}: {error!r}") from None
    return _checked(function, f"{Path(place).name}:{name}")


class _Absent:
    """Stands in for the user's function, of which a model file has only the name."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, fields: Array | None = None) -> NoReturn:
        raise InputError(
            "This model uses your own activation, and a model file never causes an import. "
            f"Give --activation {self.name} again."
        )


def absent_activation(name: str) -> Activation:
    return Activation(name, _Absent(name))


def _checked(function: Function, name: str) -> Activation:
    def checked(fields: Array) -> Array:
        try:
            outputs = np.asarray(function(fields.copy()), fields.dtype)
        except Exception as error:
            raise InputError(f"--activation {name} failed on a NumPy array: {error!r}") from None
        if outputs.shape != fields.shape:
            raise InputError(f"--activation {name} must return an array of its input's shape.")
        return outputs

    return Activation(name, checked)


def _imported(place: str) -> ModuleType:
    """Run a Python file, or import a module, which may be in the current folder."""
    if place.endswith(".py"):
        # It is listed among the modules so that, at exit, its files are closed as a script's are.
        module = sys.modules["perceptron_activation"] = ModuleType("perceptron_activation")
        module.__file__ = place
        exec(compile(Path(place).read_bytes(), place, "exec"), vars(module))
    else:
        sys.path.append(".")
        try:
            module = importlib.import_module(place)
        finally:
            sys.path.remove(".")
    return module


def attached(model: Model, option: str | Function | None) -> Model:
    """Return the model, ready to run: with the user's function, if it was made with one."""
    if not isinstance(model, Model):
        raise InputError(f"{model!r:.60} is not a model. `load` reads one from its file.")
    own = model.network.output.activation
    activation = named_activation(option) if option else own
    if activation.name.rpartition(":")[2] != own.name.rpartition(":")[2]:
        raise InputError(
            f"This model was made with --activation {own.name}, not {activation.name}."
        )
    if isinstance(activation.function, _Absent):  # it refuses before any work
        activation.function()
    return model.with_activation(activation) if option else model
