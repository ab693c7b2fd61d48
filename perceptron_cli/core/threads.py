"""Work spread over the processor's cores. NumPy and Pillow release the GIL while they work."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(8, os.cpu_count() or 1)


def threaded_map(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Yield work(item) for each item, in order, with a thread for each core."""
    if len(items) < 2 * CORES:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(CORES) as pool:
        yield from pool.map(work, items)


def threaded_maths(work: Callable[[slice], None], parts: Sequence[slice]) -> None:
    """Do work that multiplies matrices on each part. BLAS must not start threads within ours."""
    if len(parts) < 2 * CORES:
        list(map(work, parts))
        return
    with _libraries().limit(limits=1, user_api="blas"):
        list(threaded_map(work, parts))


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
