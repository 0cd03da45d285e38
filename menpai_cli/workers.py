"""Batches of work done here, in other processes or on a Dask cluster, and given back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar
from uuid import uuid4

import typer

from menpai import InputError
from menpai_cli.output import complain, require

Item = TypeVar("Item")
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_CONNECTING_SECONDS = 10
# Many times what a batch takes. One that really takes longer is done here, and nothing is lost.
STALL_SECONDS = 120


@dataclass(frozen=True)
class Workers:
    # Starts a function on a batch, and gives what waits for its outcomes.
    start: Callable[[Callable[..., Any], list[Any]], Callable[[], Any]]
    # How many batches may be under way. Reading keeps only that far ahead, so memory is flat.
    ahead: Callable[[], int]

    def map(
        self,
        work: Callable[[list[Task]], list[Outcome]],
        items: Iterable[tuple[Item, Task | None]],
        batch_size: int,
    ) -> Iterator[tuple[Item, Outcome | None]]:
        """An item with no task keeps its place, and has no outcome."""
        source = iter(items)
        started: deque[tuple[list[tuple[Item, Task | None]], Callable[[], Any]]] = deque()
        while (batch := list(islice(source, batch_size))) or started:
            if batch:
                tasks = [task for _, task in batch if task is not None]
                started.append((batch, self.start(work, tasks) if tasks else list))
            if not batch or len(started) > self.ahead():
                done, wait = started.popleft()
                outcomes = iter(wait())
                for item, task in done:
                    yield item, None if task is None else next(outcomes)


@contextmanager
def working(count: int, scheduler: str | None) -> Iterator[Workers]:
    if scheduler and count > 1:
        raise typer.BadParameter("give either --workers or --scheduler")
    if scheduler:
        with _cluster(scheduler) as cluster:
            yield cluster
    elif count > 1:
        with _processes(count) as processes:
            yield processes
    else:
        yield Workers(partial, lambda: 0)


@contextmanager
def _processes(count: int) -> Iterator[Workers]:
    from concurrent.futures import BrokenExecutor
    from concurrent.futures import TimeoutError as FutureTimeoutError

    from menpai.processes import Processes

    pool = Processes(count)

    def start(work: Callable[..., Any], tasks: list[Any]) -> Callable[[], Any]:
        given_to, answer = pool, pool.submit(partial(work, tasks))

        def wait() -> Any:
            nonlocal pool
            if given_to is pool:
                with suppress(FutureTimeoutError):
                    return answer.result(STALL_SECONDS)
                complain("a worker has stalled, so its work is done here and others are started")
                pool.kill()
                pool = Processes(count)
            return work(tasks)

        return wait

    try:
        yield Workers(start, lambda: 2 * count)
    except BrokenExecutor as error:
        raise InputError("a worker was ended, perhaps for memory; try fewer --workers") from error
    finally:
        pool.kill()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    require("dask", "distributed")
    from concurrent.futures import CancelledError

    from distributed import Client, KilledWorker
    from distributed.comm import CommClosedError

    try:
        client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error})") from error

    def start(work: Callable[..., Any], tasks: list[Any]) -> Callable[[], Any]:
        # Dask would search a plain argument for tasks and keys, and a user's text may be one.
        return client.submit(partial(work, tasks), key=f"menpai-{uuid4().hex}").result

    with client:
        if not client.nthreads():
            complain(f"waiting for a worker to join {address}")
        try:
            yield Workers(start, lambda: 2 * max(sum(client.nthreads().values()), 1))
        except (CancelledError, KilledWorker, CommClosedError) as error:
            raise InputError(f"the cluster at {address} lost the work ({error!r})") from error
        except ImportError as error:
            raise InputError(f"every Dask worker needs this menpai installed ({error})") from error
