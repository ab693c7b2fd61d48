"""Load an activation function that the user wrote.

A model file holds only the function's name, and opening one never imports it, because that would
let a shared model run code. The user gives the function again, and `attached` puts it in the model.
"""

import importlib
import sys
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import NoReturn

import numpy as np

from perceptron_cli.core.activations import BUILT_IN, Activation, Function
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError
from perceptron_cli.model.model import Model

SCRIPT_MODULE_NAME = "perceptron_activation"


def named_activation(option: str | Function) -> Activation:
    """Return the activation for a function, a built-in name, `module:name` or `file.py:name`."""
    if callable(option):
        function_name = getattr(option, "__name__", "function")
        return _guarded(option, f"python:{function_name}")
    if option.lower() in BUILT_IN:
        return BUILT_IN[option.lower()]
    # The last colon divides them, because a Windows path has one of its own.
    location, _, function_name = option.rpartition(":")
    if not location:
        raise InputError(
            f"--activation {option} is not one of {', '.join(BUILT_IN)}, "
            "and not of the form file.py:function or module:function."
        )
    try:
        module = _run_script(location) if location.endswith(".py") else _import_module(location)
        function = getattr(module, function_name)
    except Exception as error:  # The user's code may raise anything.
        raise InputError(f"Cannot load --activation {option}: {error!r}") from None
    return _guarded(function, f"{Path(location).name}:{function_name}")


def absent_activation(name: str) -> Activation:
    """Return a placeholder for the user's function, which raises an error if it is called."""
    return Activation(name, _Placeholder(name))


def attached(model: Model, option: str | Function | None) -> Model:
    """Return the model, ready to run: with the user's function, if it was made with one."""
    if not isinstance(model, Model):
        raise InputError(f"{model!r:.60} is not a model. `load` reads one from its file.")
    original = model.network.output.activation
    if not option:
        if isinstance(original.function, _Placeholder):
            original.function.refuse()
        return model
    activation = named_activation(option)
    # Only the functions' names must agree, since the same one may come from a file or from Python.
    if _function_name(activation) != _function_name(original):
        raise InputError(
            f"This model was made with --activation {original.name}, not {activation.name}."
        )
    return model.with_activation(activation)


class _Placeholder:
    """Stands in for the user's function in a model that was read from a file."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, fields: Array) -> NoReturn:
        self.refuse()

    def refuse(self) -> NoReturn:
        raise InputError(
            "This model uses your own activation function. For safety, a model file never runs "
            f"code, so give --activation {self.name} again."
        )


def _function_name(activation: Activation) -> str:
    return activation.name.rpartition(":")[2]


def _guarded(function: Function, name: str) -> Activation:
    """Wrap the user's function, so that its mistakes are reported as errors in --activation."""
    return Activation(name, partial(_call_guarded, function, name))  # A closure would not pickle.


def _call_guarded(function: Function, name: str, fields: Array) -> Array:
    try:
        # The function gets a copy, in case it changes its argument in place.
        outputs = np.asarray(function(fields.copy()), fields.dtype)
    except Exception as error:  # The user's code may raise anything.
        raise InputError(f"--activation {name} failed on a NumPy array: {error!r}") from None
    if outputs.shape != fields.shape:
        raise InputError(f"--activation {name} must return an array of its input's shape.")
    return outputs


def _run_script(path: str) -> ModuleType:
    """Run a Python file, and return what it defines as a module."""
    module = ModuleType(SCRIPT_MODULE_NAME)
    module.__file__ = path
    # It is listed among the modules so that, at exit, its files are closed as a script's are.
    sys.modules[SCRIPT_MODULE_NAME] = module
    code = compile(Path(path).read_bytes(), path, "exec")
    exec(code, vars(module))
    return module


def _import_module(name: str) -> ModuleType:
    """Import a module. The current folder is searched last, so that it hides no installed one."""
    sys.path.append(".")
    try:
        return importlib.import_module(name)
    finally:
        sys.path.remove(".")
