"""Find pretrained weights and check them: in a folder, in the cache, or else fetched once."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from perceptron_cli import limits
from perceptron_cli.errors import InputError, describe
from perceptron_cli.layers import hub
from perceptron_cli.layers.hub import HubFile
from perceptron_cli.listener import Listener

FOLDER_VARIABLE = "PERCEPTRON_WEIGHTS"  # It names the folder that is searched first.

Loaded = TypeVar("Loaded")


class NoWeights(InputError):
    """The weights cannot be had."""


class WrongWeights(NoWeights):
    """A file does not have the expected SHA-256."""


def verified_path(file: HubFile, listener: Listener) -> Path:
    """Return a local copy of the file whose SHA-256 is right, and fetch one if there is none."""
    return load_verified(file, lambda path: path, listener)


def load_verified(
    file: HubFile, load: Callable[[Path], Loaded], listener: Listener, folder: str | None = None
) -> Loaded:
    """Return `load(path)` for a verified copy of the file, which is hashed while it loads.

    The search goes through PERCEPTRON_WEIGHTS, `folder`, the cache and the hub. A wrong file in a
    folder is the user's, so it is reported. A wrong file in the cache is replaced.
    """
    if path := find_in_folders(file.name, folder):
        loaded, _ = load_and_hash(path, load, file.sha256)
        return loaded
    cached = hub.cache_path(file)
    if os.path.isfile(cached):
        try:
            loaded, _ = load_and_hash(cached, load, file.sha256)
            return loaded
        except WrongWeights:
            listener.note(f"The cached copy of {file.repository} is damaged, so it is discarded.")
    return load(_fetch(file, listener))


def find_in_folders(name: str, folder: str | None) -> Path | None:
    """Return the file of this name in PERCEPTRON_WEIGHTS, or else in `folder`, if there is one."""
    for place in (os.environ.get(FOLDER_VARIABLE), folder):
        if place and Path(place, name).is_file():
            return Path(place, name)
    return None


def load_and_hash(
    path: Path, load: Callable[[Path], Loaded], expected_sha256: str | None
) -> tuple[Loaded, str]:
    """Return `load(path)` and the file's SHA-256. They take about as long, so they run together.

    `load` starts before the file is verified, so it must be safe on a damaged file.
    """
    import hashlib
    from concurrent.futures import ThreadPoolExecutor

    limits.check(path.stat().st_size, limits.FILE_BYTES, f"bytes in {path}")
    with ThreadPoolExecutor(1) as pool, path.open("rb") as contents:
        loading = pool.submit(load, path)
        sha256 = hashlib.file_digest(contents, "sha256").hexdigest()
    if expected_sha256 not in (None, sha256):
        raise WrongWeights(
            f"{path} holds other weights than the ones needed: its SHA-256 checksum is not "
            f"{expected_sha256}. Replace it with the original file."
        )
    return loading.result(), sha256


def _fetch(file: HubFile, listener: Listener) -> Path:
    """Replace whatever the cache has for this file with a fresh copy."""
    try:
        hub.remove_from_cache(file)
        return hub.download(file, listener)
    except (hub.DownloadError, OSError) as error:
        cause = describe(error).rstrip(".")
        raise NoWeights(
            f"The pretrained weights, {file.repository}, cannot be fetched: {cause}. Try again, or "
            f"download {file.name} yourself and set the environment variable {FOLDER_VARIABLE} to "
            "its folder."
        ) from None
