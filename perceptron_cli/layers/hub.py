"""Name a file on the Hugging Face hub, and download it with one plain request."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from perceptron_cli.errors import InputError, describe
from perceptron_cli.listener import Listener

if TYPE_CHECKING:
    from http.client import HTTPResponse

PATIENCE_SECONDS = 8.0  # A download that makes no progress for this long is given up.
ATTEMPTS = 2  # Damage in transit is rare, so a second bad copy points to the server.
CHUNK_BYTES = 2**20


class HubFile(NamedTuple):
    """One file of a public repository, at a fixed revision."""

    repository: str
    revision: str
    name: str
    sha256: str
    size: int  # in bytes
    purpose: str  # It completes the sentence "It is ...", in the note about the download.


class DownloadError(Exception):
    """A file cannot be downloaded. The message is a clause that names the cause."""


class _BadCopy(DownloadError):
    """What arrived is not the file, so another attempt may help."""


def cache_folder() -> Path:
    """Return the cache that Hugging Face's own tools use."""
    user_cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{user_cache}/huggingface"
    named = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE")
    return Path(os.path.expandvars(os.path.expanduser(named or f"{home}/hub")))


def cache_path(file: HubFile) -> Path:
    """Return where the file belongs in the cache, whether or not it is there."""
    repository = "models--" + file.repository.replace("/", "--")
    return cache_folder() / repository / "snapshots" / file.revision / file.name


def remove_from_cache(file: HubFile) -> None:
    """Remove the file. Hugging Face's tools cache a link to a blob, and then both must go."""
    path = cache_path(file)
    blob = path.resolve()
    if blob.is_relative_to(cache_folder().resolve()):
        blob.unlink(missing_ok=True)
    path.unlink(missing_ok=True)


def download(file: HubFile, listener: Listener) -> Path:
    """Download the file into the cache, which it enters only if its SHA-256 is right."""
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise DownloadError("HF_HUB_OFFLINE is set")
    for _ in range(ATTEMPTS - 1):
        try:
            return _download_once(file, listener)
        except _BadCopy as error:
            listener.note(f"Trying again, because {error}.")
    return _download_once(file, listener)


def _download_once(file: HubFile, listener: Listener) -> Path:
    from urllib.parse import quote, urlsplit

    from perceptron_cli.files import replacing

    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    url = f"{endpoint}/{file.repository}/resolve/{file.revision}/{quote(file.name)}"
    path = cache_path(file)
    with closing(_request(url)) as response:
        listener.note(
            f"Fetching {file.repository} ({_size_text(file.size)}) from {urlsplit(url).hostname}. "
            f"It is {file.purpose}, and is downloaded only once."
        )
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                for chunk in _verified_chunks(response, file):
                    draft.write(chunk)
                    listener.progress("Downloading weights", draft.tell(), file.size)
        except (InputError, OSError) as error:
            reason = describe(error).rstrip(".")
            raise DownloadError(f"the cache cannot be written ({reason})") from None
    return path


def _request(url: str) -> "HTTPResponse":
    """Ask for a file, and return the response once its headers have come."""
    from concurrent.futures import Future
    from http.client import HTTPException
    from threading import Thread
    from urllib.request import ProxyHandler, build_opener, getproxies

    proxies = getproxies()
    if "all" in proxies:  # urllib reads ALL_PROXY, but does not apply it.
        proxies = {"http": proxies["all"], "https": proxies["all"], **proxies}
    opener = build_opener(ProxyHandler(proxies))
    opener.addheaders = [("User-Agent", "perceptron")]
    response: Future[HTTPResponse] = Future()

    def ask() -> None:
        try:
            response.set_result(opener.open(url, timeout=PATIENCE_SECONDS))
        except Exception as error:
            response.set_exception(error)

    # A socket's timeout does not cover the name lookup, and starts anew for each of a host's many
    # addresses. Waiting for a thread gives them all one deadline.
    Thread(target=ask, daemon=True).start()
    try:
        return response.result(PATIENCE_SECONDS)
    except (OSError, HTTPException, ValueError) as error:
        raise DownloadError(_cause(error)) from None


def _verified_chunks(response: "HTTPResponse", file: HubFile) -> Iterator[bytes]:
    """Yield the body as it arrives, and raise an error at its end if it is not the file."""
    import hashlib
    from http.client import HTTPException

    digest = hashlib.sha256()
    received = 0
    while received < file.size:
        try:
            chunk = response.read1(min(CHUNK_BYTES, file.size - received))
        except (OSError, HTTPException) as error:
            raise DownloadError(_cause(error)) from None
        if not chunk:
            raise _BadCopy(f"the download ended after {received:,} of {file.size:,} bytes")
        digest.update(chunk)
        received += len(chunk)
        yield chunk
    if digest.hexdigest() != file.sha256:
        raise _BadCopy("the download had the wrong SHA-256")


def _cause(error: BaseException | str) -> str:
    """Say in plain words why a request failed."""
    from http.client import IncompleteRead, responses
    from socket import gaierror
    from ssl import SSLCertVerificationError, SSLEOFError
    from urllib.error import HTTPError, URLError

    match error:
        case HTTPError():
            return f"the server answered {error.code} {responses.get(error.code, '')}".strip()
        case URLError():
            return _cause(error.reason)
        case TimeoutError():
            return f"the server was silent for {PATIENCE_SECONDS:g} seconds"
        case gaierror():
            return "the server's address was not found, so the network may be down"
        case ConnectionRefusedError():
            return "the connection was refused"
        case ConnectionError() | SSLEOFError() | IncompleteRead():
            return "the connection was closed"
        case SSLCertVerificationError():
            return (
                f"the server's certificate is not trusted ({error.verify_message}), "
                "and SSL_CERT_FILE can name the ones to trust"
            )
    return f"the request failed ({error})"


def _size_text(size: int) -> str:
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB"
