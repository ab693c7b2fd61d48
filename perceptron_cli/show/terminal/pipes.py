"""A closed pipe, as after `| head -1`, stops the printing and never the writing of a file.

Text that nobody reads is dropped, so printing never fails. A command that has nothing left to do
but print calls `exit_if_stdout_closed`.
"""

import errno
import io
import sys
from typing import Any, TextIO

CLOSED_PIPE_STATUS = 141  # A shell reports this for a program that SIGPIPE has ended.
STDOUT_DESCRIPTOR = 1
BUFFER_BYTES = 2**13  # With the larger default of Python 3.14, a closed pipe is noticed late.

_closed_descriptors: set[int] = set()


class _Pipe(io.FileIO):
    """An output that drops what it is given once its reader has gone."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Windows calls a write to a closed pipe an invalid argument.
            if not isinstance(error, ConnectionError) and error.errno != errno.EINVAL:
                raise
            _closed_descriptors.add(self.fileno())
            return len(data)


def tolerating_closed_pipe(stream: TextIO, encoding: str) -> TextIO:
    """Return a stream to use in the place of stdout or stderr, when that is not a terminal."""
    assert isinstance(stream, io.TextIOWrapper)
    return io.TextIOWrapper(
        io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False), BUFFER_BYTES),
        encoding=encoding,
        errors="backslashreplace",
        line_buffering=stream.line_buffering or stream.write_through,
    )


def any_pipe_closed() -> bool:
    """Say whether some text for stdout or stderr has been dropped."""
    return bool(_closed_descriptors)


def exit_if_stdout_closed() -> None:
    """End the command if nobody reads its results. Call it only when no file is left to write."""
    if STDOUT_DESCRIPTOR in _closed_descriptors:
        sys.exit(CLOSED_PIPE_STATUS)
