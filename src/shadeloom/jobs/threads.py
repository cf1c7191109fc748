"""Overlapping work on a stream of frames, in constant memory."""

import contextlib
import itertools
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int = 1
) -> Generator[Result, None, None]:
    """`map`, with the work done on other threads, a few items ahead. Closing it waits for them."""
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(workers, "shadeloom-job")
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > workers + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def for_each(work: Callable[[Item], Any], items: Iterable[Item], workers: int = 1) -> None:
    deque(in_order(work, items, workers), maxlen=0)


def read_ahead(items: Generator[Item, None, None]) -> Generator[Item, None, None]:
    """The same items, made on another thread."""
    fetched = in_order(lambda _: next(items, None), itertools.count())
    with contextlib.closing(items), contextlib.closing(fetched):
        for item in fetched:
            if item is None:
                return
            yield item
