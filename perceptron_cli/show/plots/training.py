"""The plot of `train`: the learning curve, and the decision regions as they form."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from perceptron_cli.core.network import Network
from perceptron_cli.errors import counted
from perceptron_cli.model.model import Model
from perceptron_cli.show.plots.figures import figure, film, whole_number_ticks
from perceptron_cli.show.plots.regions import draw_regions, has_regions
from perceptron_cli.show.terminal.models import curve_title, ending_text
from perceptron_cli.show.terminal.output import Reporter

FRAME_SPACING = 1.15  # Each frame's epoch is at least this multiple of the one before.
MOST_FILMED_WEIGHTS = 10**6
FRAME_MILLISECONDS = 350


class Camera(Reporter):
    """Keeps the network after each of the first epochs, and then after ever fewer."""

    def __init__(self) -> None:
        super().__init__()
        self.networks: dict[int, Network] = {}

    def learned(self, epoch: int, network: Callable[[], Network]) -> None:
        if epoch == 1:  # Learning may have started again.
            self.networks.clear()
        if epoch >= FRAME_SPACING * max(self.networks, default=0):
            current = network()
            if sum(layer.weights.size for layer in current.layers) < MOST_FILMED_WEIGHTS:
                self.networks[epoch] = deepcopy(current)


def training(path: Path, model: Model, networks: dict[int, Network] | None) -> None:
    """Draw the learning curve, beside any regions. With a camera's `networks`, make a film."""
    if networks is not None and has_regions(model):
        _film_regions(path, model, networks)
    elif networks is not None:
        Reporter().note(
            f"Only a model of two columns has decision regions, so {path} is its learning curve."
        )
        film(path, [lambda sheet: _learning_curve(sheet.subplots(), model)], 0)
    elif has_regions(model) and model.data:
        with figure(path, 14, 6.5) as sheet:
            left, right = sheet.subplots(1, 2)
            draw_regions(left, model, model.data.values, model.data.labels)
            left.set_title(f"Decision regions\n{_epoch_title(model, _last_epoch(model))}")
            _learning_curve(right, model)
    else:
        with figure(path, 8, 5) as sheet:
            _learning_curve(sheet.subplots(), model)


def _last_epoch(model: Model) -> int:
    assert model.outcome.training is not None
    return len(model.outcome.training.curve)


def _epoch_title(model: Model, epoch: int) -> str:
    """The count is the learning curve's own, so that the two always agree."""
    assert model.outcome.training is not None
    wrong = int(model.outcome.training.curve[epoch - 1])
    return f"Epoch {epoch}: {counted(wrong, 'example')} misclassified"


def _learning_curve(axes: Axes, model: Model) -> None:
    assert model.outcome.training is not None
    curve = model.outcome.training.curve
    axes.plot(range(1, len(curve) + 1), curve, marker="o" if len(curve) < 40 else "", clip_on=False)
    axes.set_title(f"Learning curve\n{ending_text(model.outcome.training)}")
    axes.set(xlabel="epoch", ylabel=curve_title(model))
    axes.set_ylim(0, max(curve) * 1.05 + 0.1)
    for axis in (axes.xaxis, axes.yaxis):
        whole_number_ticks(axis)
    axes.grid()


def _film_regions(path: Path, model: Model, networks: dict[int, Network]) -> None:
    assert model.data is not None
    values, labels = model.data.values, model.data.labels

    def frame(epoch: int, network: Network, sheet: Figure) -> None:
        earlier = replace(model, network=network)
        axes = sheet.subplots()
        draw_regions(axes, earlier, values, labels, 16)
        axes.set_title(_epoch_title(model, epoch), size=20)

    stages = networks | {_last_epoch(model): model.network}
    frames = [partial(frame, epoch, network) for epoch, network in stages.items()]
    film(path, frames, FRAME_MILLISECONDS)
