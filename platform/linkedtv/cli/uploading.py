"""Send a file's records to the API, so that a fault anywhere in it stores nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any

from pydantic import BaseModel

from linkedtv.cli.api import Api
from linkedtv.cli.progress import progress_shown
from linkedtv.operation.progress import job

Placed = tuple[str, BaseModel]
"""A record, after the place where it was read."""

_BATCH_BYTES = 4 << 20


def json_batches(records: Iterable[Placed], size: int) -> Iterator[tuple[list[str], bytes]]:
    places: list[str] = []
    spelt: list[str] = []
    length = 0
    for place, record in records:
        if len(places) == size or length > _BATCH_BYTES:
            yield places, f"[{','.join(spelt)}]".encode()
            places, spelt, length = [], [], 0
        places.append(place)
        spelt.append(record.model_dump_json(exclude_defaults=True))
        length += len(spelt[-1])
    if places:
        yield places, f"[{','.join(spelt)}]".encode()


def upload(api: Api, path: str, records: Iterable[Placed], size: int, **params: Any) -> Counter[str]:
    return upload_groups(api, path, [(records, params)], size)


def upload_groups(
    api: Api, path: str, groups: Iterable[tuple[Iterable[Placed], dict[str, Any]]], size: int
) -> Counter[str]:
    """Check all batches, each with its group's parameters, then store them. Returns the API's counts, summed.

    Storing is harmless to repeat, so an interrupted import is completed by running it again.
    """
    batches = (
        (places, body, params) for records, params in groups for places, body in json_batches(records, size)
    )
    opening = list(islice(batches, 2))
    if len(opening) == 1:
        # The API stores all of one batch or none, so checking it first would only do the work twice.
        places, body, params = opening[0]
        return Counter(api.post(path, body, places, **params))
    return _check_and_store(api, path, chain(opening, batches))


def _check_and_store(
    api: Api, path: str, batches: Iterable[tuple[list[str], bytes, dict[str, Any]]]
) -> Counter[str]:
    totals: Counter[str] = Counter()
    with TemporaryFile() as checked, progress_shown():
        waiting = []
        for places, body, params in batches:
            api.post(path, body, places, dry_run=True, **params)
            checked.write(body + b"\n")
            waiting.append((len(places), params))
        checked.seek(0)
        total = sum(count for count, _ in waiting)
        with job(f"Storing {path.strip('/')}", total) as storing:
            for (count, params), body in zip(waiting, checked, strict=True):
                totals.update(api.post(path, body, **params))
                storing.done += count
    return totals
