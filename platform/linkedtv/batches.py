"""Cut long work into batches of bounded size."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter


def batches[T](values: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch


def grouped_batches[R: tuple[str, ...]](rows: Iterable[R], size: int) -> Iterator[list[R]]:
    """Rows with the same first value stay together, so a batch may run over."""
    batch: list[R] = []
    for _, group in groupby(sorted(rows), itemgetter(0)):
        batch += group
        if len(batch) >= size:
            yield batch
            batch = []
    if batch:
        yield batch
