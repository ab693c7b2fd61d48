"""Find the pretrained weights: in a folder, in the hub's cache, or else fetched once."""

import os
from pathlib import Path
from typing import Any

from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener

# Nothing else is ever fetched, whatever a model file says.
REPOSITORY, FILE = "facebook/dinov2-small", "model.safetensors"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
CHECKSUM = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
MOVED = "PERCEPTRON_WEIGHTS"  # a folder that overrules where the weights are looked for
PATIENCE = 4  # seconds for the hub to answer


class NoWeights(InputError):
    """The weights cannot be had."""


def weights_file(folder: str | None, listener: Listener) -> Path:
    if folder := os.environ.get(MOVED) or folder:
        if not (path := Path(folder, FILE)).is_file():
            raise NoWeights(
                f"The pretrained weights {path} are missing. "
                f"If they moved, set {MOVED} to their folder."
            )
        return path
    import huggingface_hub as hub

    if isinstance(cached := hub.try_to_load_from_cache(REPOSITORY, FILE, revision=REVISION), str):
        return Path(cached)
    try:
        # The download retries for a long time, so first see whether the hub answers at all.
        hub.get_hf_file_metadata(
            hub.hf_hub_url(REPOSITORY, FILE, revision=REVISION), token=False, timeout=PATIENCE
        )
        listener.note(
            f"Fetching {REPOSITORY} (88 MB) from huggingface.co, once: "
            "it is the pretrained layer for photos."
        )
        return Path(
            hub.hf_hub_download(
                REPOSITORY, FILE, revision=REVISION, token=False, tqdm_class=_bar(listener)
            )
        )
    except Exception as error:  # the hub's client and its HTTP library have many kinds
        raise NoWeights(
            f"The pretrained weights, {REPOSITORY}, cannot be fetched ({type(error).__name__}). "
            f"Connect once, or set {MOVED} to a folder that has its {FILE}."
        ) from None


def _bar(listener: Listener) -> Any:
    """Return a kind of progress bar that prints nothing, and tells the listener."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(
                total=options.get("total"), initial=options.get("initial", 0), disable=True
            )

        def update(self, more: float = 1) -> None:
            self.n += more
            listener.progress("Fetching", int(self.n), int(self.total or self.n))

    return Bar
