"""Spreading an evaluation's chunks over this machine's cores."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, TypeAlias

from .inputs import checked_count

# Like the built-in `map`: lazy, and in order.
Mapper: TypeAlias = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]

WORTH_A_POOL = 6.0  # seconds of work left; a worker takes a few to import its libraries and load kernels
TASKS_PER_WORKER = 2  # one running and one waiting


@contextlib.contextmanager
def local_map(workers: int | None = None) -> Iterator[Mapper]:
    """A mapper for `evaluate` that runs on several processes of one thread each.

    Args:
        workers: how many. By default one per core, started only for a job long enough to repay it.

    The processes are spawned, so a script that uses this needs an `if __name__ == "__main__":` guard.
    """
    pool = _Pool(available_cores() if workers is None else checked_count("workers", workers, least=1))
    try:
        yield pool.map_if_worthwhile if workers is None else pool.map
    finally:
        pool.close()


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Pool:
    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._executor: ProcessPoolExecutor | None = None

    def map(self, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        # The first item runs here, so that workers find the kernels compiled and do not each compile them.
        yield from (_run_here(function, item) for item in items[:1])
        yield from self._spread(function, items[1:])

    def map_if_worthwhile(self, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        for index, item in enumerate(items):
            start = time.perf_counter()
            result = _run_here(function, item)
            seconds_left = (time.perf_counter() - start) * (len(items) - index - 1)
            yield result
            # The first item's time says nothing of the rest: it includes loading the kernels.
            if index and (seconds_left > WORTH_A_POOL or self._executor):
                yield from self._spread(function, items[index + 1 :])
                return

    def _spread(self, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        if self._workers == 1:
            yield from (_run_here(function, item) for item in items)
            return
        # `Executor.map` would submit everything at once; a window keeps memory flat and stops cheaply.
        pending: deque[Future[Any]] = deque()
        try:
            for item in items:
                pending.append(self._submit(function, item))
                if len(pending) == TASKS_PER_WORKER * self._workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()

    def _submit(self, function: Callable[[Any], Any], item: Any) -> Future[Any]:
        if self._executor is None:
            # Forking is unsafe once torch or ONNX Runtime has started threads.
            context = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(self._workers, context, _prepare_worker)
        with _interrupts_held():
            return self._executor.submit(function, item)

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started in here is deaf to Ctrl-C even while it imports, and so prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run_here(function: Callable[[Any], Any], item: Any) -> Any:
    """Run an item on one thread, as a worker would: torch's rounding can depend on how many it has."""
    if (torch := sys.modules.get("torch")) is None:
        return function(item)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        return function(item)
    finally:
        torch.set_num_threads(threads)


def _prepare_worker() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A killed parent cannot close its pool, and the workers would wait for tasks for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
