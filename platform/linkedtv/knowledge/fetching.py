"""Downloading the official DBpedia dumps, resuming where an earlier attempt stopped."""

import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

import requests

from linkedtv.errors import NotFoundError, UnavailableError

RELEASE = "2022.12.01"
ATTEMPTS = 5
_TIMEOUT_SECONDS = 60
_PASSING = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def dump_paths(release: str = RELEASE) -> list[str]:
    """Where the dumps lie below a mirror. The last four are not part of each release."""
    files = {
        "generic/labels": ["lang=en", "lang=de"],
        "generic/redirects": ["lang=en_transitive", "lang=de_transitive"],
        "generic/disambiguations": ["lang=en", "lang=de"],
        "generic/categories": ["lang=en_articles"],
        "mappings/instance-types": ["lang=en_specific"],
        "mappings/mappingbased-objects": ["lang=en"],
        "text/short-abstracts": ["lang=en"],
    }
    anchors = "repo/dbpedia/spotlight/spotlight-wikistats/2020.03.11/spotlight-wikistats_type=pairCounts"
    return [
        *(
            f"repo/dbpedia/{artifact}/{release}/{artifact.partition('/')[2]}_{variant}.ttl.bz2"
            for artifact, variants in files.items()
            for variant in variants
        ),
        "repo/dbpedia/generic/interlanguage-links/2016.10.01/interlanguage-links_lang=de.ttl.bz2",
        f"{anchors}_lang=en.tsv.bz2",
        f"{anchors}_lang=de.tsv.bz2",
        "2016-10/dbpedia_2016-10.nt",
    ]


def download(url: str, target: Path, progress: Callable[[int, int | None], object], pause: float = 2) -> None:
    """Fetch a file unless it is there. `progress` hears of the bytes on disk, and their total if known."""
    if target.exists():
        return
    part = target.with_name(target.name + ".part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        part.touch()
        _insist(url, part, progress, pause)
        part.replace(target)
        _validator(part).unlink(missing_ok=True)
    except requests.RequestException as error:
        raise UnavailableError(f"{url}: {error}; check the mirror, and fetch again to resume") from error
    except OSError as error:
        raise UnavailableError(f"{part}: cannot be written ({error}); fetch again to resume") from error


def _insist(url: str, part: Path, progress: Callable[[int, int | None], object], pause: float) -> None:
    """Only attempts that bring the file no further count as failures."""
    failures = furthest = 0
    while True:
        try:
            return _resume(url, part, progress)
        except _PASSING:
            failures = 1 if part.stat().st_size > furthest else failures + 1
            furthest = max(furthest, part.stat().st_size)
            if failures == ATTEMPTS:
                raise
            time.sleep(pause * 2 ** (failures - 1))


def _resume(url: str, part: Path, progress: Callable[[int, int | None], object]) -> None:
    done, validator = part.stat().st_size, _validator(part)
    headers = {"Accept-Encoding": "identity"}
    if done and validator.exists():
        # With If-Range, a file that has changed since comes whole.
        headers |= {"Range": f"bytes={done}-", "If-Range": validator.read_text(encoding="latin-1")}
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and "Range" in headers:
            if response.headers.get("Content-Range") == f"bytes */{done}":
                return
            validator.unlink()
        _check(response)
        done = done if response.status_code == HTTPStatus.PARTIAL_CONTENT else 0
        length = response.headers.get("Content-Length", "")
        total = done + int(length) if length.isdecimal() else None
        with part.open("ab" if done else "wb") as file:
            if not done:
                _remember_version(response, validator)
            for chunk in response.iter_content(1 << 16):
                file.write(chunk)
                progress(file.tell(), total)


def _check(response: requests.Response) -> None:
    status = response.status_code
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise NotFoundError(f"{response.url}: the mirror has no such file")
    if status >= 500 or status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE):
        raise requests.ConnectionError(f"the mirror answers {status}")
    response.raise_for_status()
    if response.headers.get("Content-Type", "").startswith("text/html"):
        raise requests.RequestException("the answer is a web page, not a dump")


def _remember_version(response: requests.Response, validator: Path) -> None:
    validator.unlink(missing_ok=True)
    if version := response.headers.get("Last-Modified") or response.headers.get("ETag"):
        validator.write_text(version, encoding="latin-1")


def _validator(part: Path) -> Path:
    return part.with_suffix(".version")
