"""Work on chunks in parallel, in bounded memory. Parsing and arithmetic both release the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NoReturn, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

# What all the workers may hold together, and what one holds unless its work says otherwise.
_MEMORY_BUDGET = 512 << 20
_USUALLY_HELD = 32 << 20
_LARGE_BLOCK = 30 << 20


class Turn:
    """A piece of work's place in line: `with turn:` runs after the same step of all the pieces before it."""

    def __init__(self, previous: "Turn | None" = None) -> None:
        self._over: threading.Event = threading.Event()
        self._before = previous._over if previous else None

    def __enter__(self) -> None:
        if self._before:
            self._before.wait()

    def __exit__(self, *_: object) -> None:
        self._over.set()

    def skip(self) -> None:
        """For work that has no such step, when none of its kind has."""
        self._over.set()

    def close(self) -> None:
        """Work that failed before its step must not leave the rest waiting, nor let them run early."""
        if not self._over.is_set():
            with self:
                pass


def worker_count(held: int) -> int:
    """One for each core, as far as the budget allows when each holds so many bytes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(min(cores or 1, _MEMORY_BUDGET // held), 1)


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], held: int = _USUALLY_HELD, slight: bool = False
) -> Iterator[Result]:
    """The work on one item holds about `held` bytes.

    Threads start only if there is work to share out. On `slight` items they would only queue for the GIL.
    """
    calls = _calls(work, items)
    first = list(islice(calls, 2))
    if len(first) < 2:
        yield from (call() for call in first)
        return
    # Freeing one large block teaches glibc to keep such memory, where it would map and fault in every
    # chunk's arrays anew. The block is never touched, so it costs nothing anywhere.
    np.empty(_LARGE_BLOCK, np.uint8)
    workers = 1 if slight else worker_count(held)
    if workers == 1:
        yield from (first.pop(0)() for _ in range(2))
        yield from (call() for call in calls)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers)
    running = deque(pool.submit(first.pop(0)) for _ in range(2))
    try:
        for call in calls:
            running.append(pool.submit(call))
            if len(running) > workers + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        # Work that has been given a turn is not cancelled, or the next would wait for it for ever.
        pool.shutdown(wait=False)


def _calls(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Callable[[], Result]]:
    """If an item cannot be made, the error takes its place in line, after any in the work on earlier ones."""
    try:
        for item in items:
            yield partial(work, item)
    except Exception as error:
        yield partial(_raise, error)


def _raise(error: Exception) -> NoReturn:
    raise error
