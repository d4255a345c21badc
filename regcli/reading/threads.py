"""Work on chunks in parallel, in bounded memory. Parsing and arithmetic both release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")

# One thread reads for all the workers, and cannot feed more than this.
_MOST_WORKERS = 6


def in_order(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    workers = min(pa.cpu_count(), os.cpu_count() or 1, _MOST_WORKERS)
    pool = ThreadPoolExecutor(workers)
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > workers + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
