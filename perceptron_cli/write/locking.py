"""Make changes of one file wait for each other."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from perceptron_cli.files import TEMPORARY_NAME_CHARACTERS
from perceptron_cli.listener import Listener
from perceptron_cli.write.safeguards import check_writable


@contextmanager
def locked(path: Path, listener: Listener) -> Iterator[None]:
    """Make other changes of this file wait.

    The operating system holds the lock, so it ends with the process. It is taken on an empty file
    beside this one, because saving replaces the file itself.
    """
    from filelock import FileLock, Timeout

    check_writable(path)
    target = path.resolve()
    lock_file = target.with_name(f".{target.name[:TEMPORARY_NAME_CHARACTERS]}.lock")
    lock = FileLock(lock_file)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        listener.note(f"Waiting for another perceptron command to finish changing {path}.")
        lock.acquire()
    try:
        yield
    finally:
        # Removing the file after the release could take it from under the next holder.
        # Windows cannot remove an open file, and there filelock removes it on release.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()
