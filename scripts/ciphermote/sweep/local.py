"""Does jobs on this machine's cores. It opens no port."""

import multiprocessing
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    as_completed,
    wait,
)
from functools import partial

from ciphermote.engines import Engine
from ciphermote.engines.process import stop_simulators
from ciphermote.results.forks import follow_parent
from ciphermote.sweep.inputs import Files
from ciphermote.sweep.jobs import Job, Outcome, execute, failure

_inherited: tuple[Engine, Files]


def run_locally(
    engine: Engine, jobs: Sequence[Job], files: Files, cores: int
) -> Generator[tuple[Job, Outcome], None, None]:
    pool: Executor
    cores = min(cores, len(jobs))
    # Only forking works from a script that has no __main__ guard, and only on Linux is it safe.
    if engine.computes_in_python and cores > 1 and sys.platform == "linux":
        pool = ProcessPoolExecutor(cores, multiprocessing.get_context("fork"), _adopt, (engine, files))
        work: Callable[[Job], Outcome] = _execute_inherited
    else:
        pool = ThreadPoolExecutor(cores)
        work = partial(execute, engine, files=files)
    futures = {}
    try:
        for job in jobs:
            futures[pool.submit(work, job)] = job
        for future in as_completed(list(futures)):
            broken = isinstance(future.exception(), BrokenExecutor)
            yield futures.pop(future), failure("A worker process was killed.") if broken else future.result()
    finally:
        for future in futures:
            future.cancel()
        while wait([future for future in futures if future.running()], timeout=0.05).not_done:
            stop_simulators()
        pool.shutdown()


def _adopt(engine: Engine, files: Files) -> None:
    global _inherited
    _inherited = engine, files
    follow_parent()


def _execute_inherited(job: Job) -> Outcome:
    return execute(_inherited[0], job, _inherited[1])
