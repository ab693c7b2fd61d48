"""Run a pretrained network with OpenCV, on all the cores. OpenCV is imported on first use."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.threads import FEWEST_THREADED_ITEMS, threaded_map
from perceptron_cli.layers.hub import HubFile
from perceptron_cli.layers.weights import verified_path
from perceptron_cli.listener import Listener

Item = TypeVar("Item")
Result = TypeVar("Result")


class NetworkPool:
    """Copies of one network, since each copy can serve only one thread at a time."""

    def __init__(self, file: HubFile, build: Callable[[Array], Any]) -> None:
        self._file = file
        self._build = build  # from the bytes of the file
        self._contents: Array | None = None
        self._idle: list[Any] = []
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """A model that is pickled or copied loads its networks anew."""
        return NetworkPool, (self._file, self._build)

    def prepare(self, listener: Listener) -> None:
        """Find or fetch the weights."""
        with self._lock:
            if self._contents is None:
                self._contents = np.fromfile(verified_path(self._file, listener), np.uint8)

    @contextmanager
    def borrowed(self) -> Iterator[Any]:
        assert self._contents is not None, "`prepare` comes first."
        with self._lock:
            network = self._idle.pop() if self._idle else self._built(self._contents)
        try:
            yield network
        finally:
            self._idle.append(network)

    def _built(self, contents: Array) -> Any:
        import cv2

        # OpenCV would print a warning about its own choice of engine.
        log = cv2.utils.logging
        level = log.setLogLevel(log.LOG_LEVEL_ERROR)
        try:
            return self._build(contents)
        finally:
            log.setLogLevel(level)


def opencv_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Return work(item) for each item. Many items get a core each, and a few share the cores."""
    if len(items) < FEWEST_THREADED_ITEMS:
        return [work(item) for item in items]
    import cv2

    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        return list(threaded_map(work, items))
    finally:
        cv2.setNumThreads(threads)
