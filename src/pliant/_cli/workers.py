"""Where a sweep's variations run: in local processes, or on a Dask cluster."""

import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import active_children, get_context

from pliant._cli.warning_lines import show_warnings_plainly
from pliant._errors import PliantError
from pliant._world.world import World
from pliant.draw._extras import need
from pliant.draw._pixels import CLEAR, render_pixels
from pliant.draw._projection import Projection

CONNECT_TIMEOUT = 10
"""Seconds to wait for a scheduler, and again for its first worker."""


@contextmanager
def processes(jobs: int, sample: World) -> Iterator[Executor]:
    _compile_for(sample)
    others = set(active_children())
    with ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker) as pool:
        try:
            yield pool
        except BrokenExecutor:
            raise PliantError("a worker died, perhaps for want of memory; lower --jobs") from None
        except BaseException:
            for worker in set(active_children()) - others:
                worker.terminate()
            raise


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends them
    show_warnings_plainly()


def _compile_for(world: World) -> None:
    """Once here, so that the workers find it in the cache and do not all compile it at once."""
    trial = world.copy()
    try:
        trial.step()
    except PliantError:
        return  # its worker will say so, with its label
    render_pixels(trial, Projection.showing((0, 0, 1, 1), (1, 1)), (1, 1), CLEAR)


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """Worlds travel whole, pictures and all, so the workers need pliant but none of the files."""
    distributed = need("distributed", "cluster", "--scheduler")
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PliantError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, CONNECT_TIMEOUT)
        except TimeoutError:
            raise PliantError(f"the Dask scheduler at {address!r} has no workers") from None
        try:
            # A function of pliant's own could not even be unpickled where pliant is missing.
            client.run(lambda: __import__("pliant").__name__)
            yield client.get_executor(pure=False)
        except ModuleNotFoundError as error:
            raise PliantError(f"install pliant on the cluster's workers too: {error}") from None
        except distributed.KilledWorker as error:
            raise PliantError(f"the cluster's workers died: {error}") from None
