"""Change Pillow's settings while pictures are read, inside `with our_settings:`.

The settings are global, and a program that imports perceptron may rely on them, so they are
restored afterwards.
"""

import threading
import warnings
from contextlib import ExitStack
from types import ModuleType

from PIL import Image

from perceptron_cli import limits


class _Settings:
    """A context manager that threads may share and nest.

    The first reader to enter makes the changes, and the last to leave undoes them.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._readers = 0
        self._undo = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            self._readers += 1
            if self._readers == 1:
                self._undo.enter_context(warnings.catch_warnings())
                # Pillow warns about bad metadata, which does not keep a picture from being read.
                warnings.filterwarnings("ignore", module="PIL")
                self._override(Image, "MAX_IMAGE_PIXELS", limits.PICTURE_PIXELS)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._readers -= 1
            if self._readers == 0:
                self._undo.close()

    def allow_png_metadata(self) -> None:
        """Let a large colour profile or comment through, until the last reader leaves.

        This is a separate step so that reading other formats does not import the PNG plugin.
        """
        from PIL import PngImagePlugin

        with self._lock:
            # One chunk may then be as large as Pillow allows all of them to be together.
            if PngImagePlugin.MAX_TEXT_CHUNK < PngImagePlugin.MAX_TEXT_MEMORY:
                self._override(PngImagePlugin, "MAX_TEXT_CHUNK", PngImagePlugin.MAX_TEXT_MEMORY)

    def _override(self, module: ModuleType, setting: str, value: int) -> None:
        self._undo.callback(setattr, module, setting, getattr(module, setting))
        setattr(module, setting, value)


our_settings = _Settings()
