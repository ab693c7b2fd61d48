"""The user's own activation. Only an option on the command line ever causes an import."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

import numpy as np

from perceptron_cli.core.activations import BUILT_IN, OUTPUTS, Activation
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError
from perceptron_cli.models.model import Model


def named_activation(option: str) -> Activation:
    """Return the activation for a built-in name, `module:function` or `file.py:function`."""
    if option.lower() in OUTPUTS:
        return OUTPUTS[option.lower()]
    place, _, name = option.rpartition(":")
    if not place:
        raise InputError(
            f"--activation {option} is not one of {', '.join(OUTPUTS)}, "
            "and not of the form file.py:function or module:function."
        )
    try:
        function = getattr(_imported(place), name)
    except Exception as error:  # the user's code may raise anything
        raise InputError(f"Cannot load --activation {option}: {error!r}") from None

    def checked(fields: Array) -> Array:
        try:
            outputs = np.asarray(function(fields.copy()), fields.dtype)
        except Exception as error:
            raise InputError(f"--activation {option} failed on a NumPy array: {error!r}") from None
        if outputs.shape != fields.shape:
            raise InputError(f"--activation {option} must return an array of its input's shape.")
        return outputs

    return Activation(f"{Path(place).name}:{name}", checked)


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


def attached(model: Model, option: str | None) -> Model:
    """Return the model, ready to run: with the user's function, if it was made with one."""
    output = model.network.output
    name = output.activation.name
    if name in BUILT_IN:
        if option and option.lower() != name:
            raise InputError(f"This model has {name} units, so leave out --activation.")
        return model
    if not option:
        raise InputError(
            "This model uses your own activation, and a model file never causes an import. "
            f"Give --activation {name} again."
        )
    activation = named_activation(option)
    if activation.name.rpartition(":")[2] != name.rpartition(":")[2]:
        raise InputError(f"This model was made with --activation {name}, not {option}.")
    network = model.network._replace(output=output._replace(activation=activation))
    return model._replace(network=network)
