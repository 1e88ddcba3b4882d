"""What `linkedtv doctor` asks about the machine and the models on it."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from linkedtv.cli.library_checks import unmet_needs, version_of
from linkedtv.folder import DataFolder
from linkedtv.media.settings import MediaSettings
from linkedtv.operation.findings import Finding
from linkedtv.settings import EngineSettings

_GIGABYTE = 1 << 30
_LEAST_SPACE = _GIGABYTE // 4
_AMPLE_SPACE = 2 * _GIGABYTE
_AMPLE_FILES = 4096


def speech_model(folder: DataFolder) -> Iterator[Finding]:
    if unmet_needs("speech"):
        return
    from huggingface_hub.constants import HF_HUB_CACHE

    name = MediaSettings.load(folder).speech_model
    downloaded = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")
    if Path(name).expanduser().is_dir() or downloaded.is_dir():
        yield Finding("ok", "Speech model", name)
    else:
        mend = "the first `linkedtv transcribe` downloads it, or name a folder in `speech_model`"
        yield Finding("absent", "Speech model", f"{name} is not on this machine", mend)


def spacy_pipeline(folder: DataFolder) -> Iterator[Finding]:
    name = EngineSettings.load(folder).spacy_pipeline
    if name is None:
        yield Finding(
            "absent", "spaCy pipeline", "the linker works without one", "to add one, set `spacy_pipeline`"
        )
    elif Path(name, "config.cfg").exists() or version_of(name):
        yield Finding("ok", "spaCy pipeline", name)
    else:
        mend = "install it, name the folder that holds its config.cfg, or unset `spacy_pipeline`"
        yield Finding("fault", "spaCy pipeline", f"{name} is neither installed nor a pipeline's folder", mend)


def nearest_existing(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if os.access(each, os.F_OK))


def disk_space(folder: DataFolder) -> Iterator[Finding]:
    free = shutil.disk_usage(nearest_existing(folder.path)).free
    state = f"{free / _GIGABYTE:,.1f} GiB free"
    if free >= _AMPLE_SPACE:
        yield Finding("ok", "Disk", state)
    else:
        mend = "make room, or move the data folder; the store needs space to compact itself"
        yield Finding("warning" if free >= _LEAST_SPACE else "fault", "Disk", state, mend)


def open_files(_: DataFolder) -> Iterator[Finding]:
    if os.name != "posix":
        return
    import resource

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if 0 <= limit < _AMPLE_FILES:
        mend = "raise it for the server with `ulimit -n 65536`, or LimitNOFILE in its service unit"
        yield Finding("warning", "Open files", f"at most {limit:,}, for the store and all connections", mend)
    else:
        yield Finding("ok", "Open files", f"up to {limit:,}" if limit > 0 else "no limit")
