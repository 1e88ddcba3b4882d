"""What `linkedtv doctor` asks about Python and the libraries. It works while most of them are missing."""

import platform
from collections.abc import Iterator
from importlib import metadata

from packaging.requirements import Requirement

from linkedtv.folder import DataFolder
from linkedtv.operation.findings import Finding

_EXTRAS = {"speech": "`transcribe`", "ocr": "`ocr`", "cluster": "NATS and PostgreSQL"}


def python(_: DataFolder) -> Iterator[Finding]:
    state = (
        f"{platform.python_version()} on {platform.system()}, with linkedtv {metadata.version('linkedtv')}"
    )
    if platform.system() == "Linux":
        yield Finding("ok", "Python", state)
    else:
        yield Finding("warning", "Python", state, "the server has run only on Linux")


def libraries(_: DataFolder) -> Iterator[Finding]:
    if unmet := unmet_needs(""):
        yield Finding("fault", "Libraries", ", ".join(unmet), "run `pip install .` in the source folder")
    else:
        yield Finding("ok", "Libraries", "all that linkedtv needs are installed")
    for extra, use in _EXTRAS.items():
        if unmet_needs(extra):
            mend = f"run `pip install '.[{extra}]'` in the source folder"
            yield Finding("absent", f"Extra {extra}", f"needed only for {use}", mend)
        else:
            yield Finding("ok", f"Extra {extra}", "installed")


def unmet_needs(extra: str) -> list[str]:
    """By the packages' records, since importing them all takes many seconds."""
    unmet = []
    for wanted in map(Requirement, metadata.requires("linkedtv") or ()):
        if wanted.marker.evaluate({"extra": extra}) if wanted.marker else not extra:
            if (version := version_of(wanted.name)) is None:
                unmet.append(f"{wanted.name} is missing")
            elif not wanted.specifier.contains(version, prereleases=True):
                unmet.append(f"{wanted.name} {version} is not {wanted.specifier}")
    return unmet


def version_of(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None
