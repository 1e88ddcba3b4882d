"""Show how a long job is getting on, on standard error: a bar on a terminal, and now and then a line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Lock, Thread

from linkedtv.cli.output import tell
from linkedtv.operation.progress import Job, running

Jobs = Callable[[], list[Job]]

BAR_SECONDS = 1.0
LINE_SECONDS = 30.0

_sources: list[Jobs] = []
_drawing = Lock()


@contextmanager
def progress_shown(elsewhere: Jobs = list) -> Iterator[None]:
    """Show the newest job of this process, or else of those `elsewhere`. Blocks may nest, and quick ones show nothing."""
    with ExitStack() as stack:
        if not _sources:
            finished = Event()
            watcher = Thread(target=_watch, args=[finished], daemon=True)
            watcher.start()
            stack.callback(watcher.join)
            stack.callback(finished.set)
        _sources.append(elsewhere)
        stack.callback(_sources.remove, elsewhere)
        yield


@contextmanager
def progress_hidden() -> Iterator[None]:
    """For a question on the terminal, which the bar would overwrite."""
    with _drawing:
        sys.stderr.write("\r\x1b[K")
        yield


def _watch(finished: Event) -> None:
    on_terminal = sys.stderr.isatty()
    seconds = BAR_SECONDS if on_terminal else LINE_SECONDS
    if finished.wait(seconds):
        return
    from tqdm import tqdm

    with _drawing:
        bar = tqdm(bar_format="{desc}", leave=False, disable=not on_terminal, dynamic_ncols=True)
    with bar:
        while not finished.is_set():
            jobs = running() or [job for source in _sources.copy() for job in source()]
            if on_terminal:
                with _drawing:
                    bar.set_description_str(_spelt(jobs[-1], "|{bar:20}| ") if jobs else "")
            elif jobs:
                tell(_spelt(jobs[-1], ""))
            finished.wait(seconds)


def _spelt(job: Job, bar: str) -> str:
    from tqdm import tqdm

    if job.total:
        counts = "{percentage:.0f}% " + bar + "{n:,} of {total:,}, {elapsed}, {remaining} to go"
    else:
        counts = "{n:,}, {elapsed}" if job.done else "{elapsed}"
    seconds = max(time.time() - job.started, 0)
    return tqdm.format_meter(
        job.done, job.total or 0, seconds, prefix=job.title, bar_format="{desc}: " + counts
    )
