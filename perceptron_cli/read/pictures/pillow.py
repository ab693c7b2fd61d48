"""Pillow's settings while we read. They belong to the whole process, so they are put back."""

import threading
import warnings
from contextlib import ExitStack

from PIL import Image

from perceptron_cli import limits


class _Settings:
    """The first thread to enter makes the changes, and the last to leave undoes them."""

    def __init__(self) -> None:
        self.lock, self.readers, self.undo = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self.lock:
            self.readers += 1
            if self.readers == 1:
                self.undo.enter_context(warnings.catch_warnings())
                warnings.filterwarnings("ignore", module="PIL")  # of metadata that we do not use
                self.undo.callback(setattr, Image, "MAX_IMAGE_PIXELS", Image.MAX_IMAGE_PIXELS)
                Image.MAX_IMAGE_PIXELS = limits.PICTURE_PIXELS

    def allow_png_metadata(self) -> None:
        """Let a large colour profile or comment through, until the last reader leaves."""
        from PIL import PngImagePlugin

        with self.lock:
            if (usual := PngImagePlugin.MAX_TEXT_CHUNK) < PngImagePlugin.MAX_TEXT_MEMORY:
                self.undo.callback(setattr, PngImagePlugin, "MAX_TEXT_CHUNK", usual)
                PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.readers -= 1
            if not self.readers:
                self.undo.close()


our_settings = _Settings()
