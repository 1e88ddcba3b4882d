"""Put a backup in the place of a data folder's content."""

import json
import shutil
from contextlib import closing
from pathlib import Path

from linkedtv.engine import Engine
from linkedtv.errors import ConflictError, InputError
from linkedtv.folder import DataFolder
from linkedtv.upkeep.backup import MANIFEST, digest_of
from linkedtv.upkeep.objections import honour, read_objections
from linkedtv.upkeep.own_store import require_own_store
from linkedtv.upkeep.pausing import server_paused
from linkedtv.upkeep.retention import Retention
from linkedtv.upkeep.swapping import replacing_parts


def restore(folder: DataFolder, backup: Path) -> int:
    """A server pauses meanwhile. Returns how many viewers of the backup have since been erased."""
    require_own_store(folder)
    digests = _read_manifest(backup)
    if backup.resolve().is_relative_to(folder.path.resolve()):
        raise ConflictError(f"{backup} lies within the data folder; restore into another folder")
    with server_paused(folder), replacing_parts(folder) as incoming:
        objections = read_objections(folder)
        _copy_checked(backup, digests, incoming.path)
        incoming.knowledge.mkdir(exist_ok=True)
        if folder.settings.exists():
            shutil.copy2(folder.settings, incoming.settings)
        with closing(Engine(incoming)) as engine:
            erased = honour(objections, engine)
            engine.feature(Retention)
        # Left by a crash, the old database's journal would be played back into the new one.
        incoming.accounts.with_name(f"{incoming.accounts.name}-journal").touch(mode=0o600)
    return erased


def _read_manifest(backup: Path) -> dict[str, str]:
    try:
        digests = dict(json.loads((backup / MANIFEST).read_bytes())["sha256"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{backup} is not a finished backup: its {MANIFEST} is missing or damaged; "
            "name a folder that `linkedtv backup` made"
        ) from error
    strays = [name for name in digests if Path(name).is_absolute() or ".." in Path(name).parts]
    if strays or not {"format.json", "accounts.sqlite", "store/CURRENT"} <= digests.keys():
        raise InputError(f"{backup / MANIFEST} does not list the files of a data folder; use another backup")
    return digests


def _copy_checked(backup: Path, digests: dict[str, str], target: Path) -> None:
    for name, digest in digests.items():
        if not (backup / name).is_file():
            raise InputError(f"{backup / name} is missing, so nothing was restored; use another backup")
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(backup / name, target / name)
        (target / name).chmod(0o600)
        if digest_of(target / name) != digest:
            raise InputError(f"{backup / name} is damaged, so nothing was restored; use another backup")
