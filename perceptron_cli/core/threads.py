"""Work spread over the processor's cores.

Threads are enough for this, because NumPy and Pillow release the GIL while they work.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds its own working arrays, so a limit on threads is also one on memory.
MOST_THREADS = 8
CORES = min(MOST_THREADS, os.cpu_count() or 1)
# With fewer than two items for each thread, a pool is not worth starting.
FEWEST_THREADED_ITEMS = 2 * CORES


def threaded_map(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Yield work(item) for each item, in order, with a thread for each core."""
    if len(items) < FEWEST_THREADED_ITEMS:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(CORES) as pool:
        yield from pool.map(work, items)


def threaded_maths(work: Callable[[slice], None], parts: Sequence[slice]) -> None:
    """Call work(part) for each part, where the work multiplies matrices and stores its results."""
    if len(parts) < FEWEST_THREADED_ITEMS:
        for part in parts:
            work(part)
        return
    with one_blas_thread():
        list(threaded_map(work, parts))


def one_blas_thread() -> Any:
    """Return a context for our own threads. If BLAS started more in each, they would compete."""
    return _thread_pool_controller().limit(limits=1, user_api="blas")


@cache
def _thread_pool_controller() -> Any:
    """Return the one controller. Making it searches all the loaded libraries, which is slow."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
