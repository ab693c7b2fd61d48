"""Make changes of one file wait for each other."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from perceptron_cli.data.files import check_writable


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Make other changes of this file wait. The lock lies beside it, and so outlives a rename."""
    from filelock import SoftFileLock

    check_writable(path)
    target = path.resolve()
    with SoftFileLock(target.with_name(f".{target.name[:40]}.lock")):
        yield
