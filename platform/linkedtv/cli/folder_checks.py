"""What `linkedtv doctor` asks about a data folder. Nothing here writes to it, or opens its store."""

import json
import os
from collections.abc import Iterator
from urllib.parse import urlsplit

from linkedtv.cli.api import RemoteApi
from linkedtv.cli.machine_checks import nearest_existing
from linkedtv.cli.output import counted
from linkedtv.errors import InputError
from linkedtv.folder import FORMAT, DataFolder
from linkedtv.knowledge.manifest import read_manifest
from linkedtv.operation.findings import Finding
from linkedtv.operation.settings_check import settings_findings
from linkedtv.operation.traffic import ProxySettings
from linkedtv.settings import EngineSettings

_USABLE = os.R_OK | os.W_OK


def permissions(folder: DataFolder) -> Iterator[Finding]:
    path, subject = folder.path, "Data folder"
    nearest = nearest_existing(path)
    if not (nearest.is_dir() and os.access(nearest, _USABLE | os.X_OK)):
        mend = "run the command as its owner, or name another folder with --data"
        yield Finding("fault", subject, f"{nearest} is not a folder that this user may write", mend)
    elif nearest != path:
        yield Finding(
            "absent", subject, f"there is no {path}", "the first command makes it, or name one with --data"
        )
    elif strange := _first_unusable(folder):
        mend = f"if another user ran a command here, give it back with `chown -R --reference={path} {path}`"
        yield Finding("fault", subject, f"this user may not write {strange}", mend)
    elif path.stat().st_mode & 0o077:
        yield Finding("warning", subject, f"other users may enter {path}", f"run `chmod 700 {path}`")
    else:
        yield Finding("ok", subject, str(path))


def _first_unusable(folder: DataFolder) -> str | None:
    """The settings may well be read-only, and a running store removes files all the time."""
    for path in (*folder.path.glob("*"), *folder.path.glob("*/*")):
        if path != folder.settings and not os.access(path, _USABLE) and os.access(path, os.F_OK):
            return str(path)
    return None


def settings(folder: DataFolder) -> Iterator[Finding]:
    state = (
        str(folder.settings)
        if folder.settings.exists()
        else "no linkedtv.toml, so the defaults and variables hold"
    )
    yield from list(settings_findings(folder)) or [Finding("ok", "Settings", state)]


def format_and_base(folder: DataFolder) -> Iterator[Finding]:
    base = EngineSettings.load(folder).base
    if not folder.format_file.exists():
        mend = "" if base else "set `base` before the first command, as it cannot be changed later"
        yield Finding("ok" if base else "absent", "Base IRI", base or "none is set", mend)
        return
    try:
        base = folder.check_format(base)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder.format_file} is damaged; restore a backup") from error
    yield Finding("ok", "Format", str(FORMAT))
    if urlsplit(base).hostname == "localhost":
        mend = "before real use, start a new data folder with the setting `base`"
        yield Finding("warning", "Base IRI", f"{base} leads nowhere from other machines", mend)
    else:
        yield Finding("ok", "Base IRI", base)


def proxy(folder: DataFolder) -> Iterator[Finding]:
    if trusted := ProxySettings.load(folder).trusted_proxies:
        everyone = any(network.prefixlen == 0 for network in trusted)
        mend = "any client can then choose its own address; list only the proxies" * everyone
        yield Finding(
            "warning" if everyone else "ok", "Proxy", f"trusts {', '.join(map(str, trusted))}", mend
        )
    elif (EngineSettings.load(folder).base or "").startswith("https:"):
        state = (
            "the base is https, but no proxy is trusted, so cookies lack Secure and clients share one rate"
        )
        yield Finding(
            "warning", "Proxy", state, 'set trusted_proxies = ["127.0.0.1"], or wherever yours runs'
        )


def knowledge(folder: DataFolder) -> Iterator[Finding]:
    layers = read_manifest(folder.knowledge)
    if lost := [name for name in layers if not (folder.knowledge / name).exists()]:
        mend = f"delete {folder.knowledge} and import the dumps again"
        yield Finding("fault", "Knowledge", f"the index has lost {lost[0]}", mend)
    elif layers:
        yield Finding("ok", "Knowledge", f"an index of {counted(sum(map(len, layers.values())), 'dump')}")
    else:
        mend = "`linkedtv kb fetch` or `linkedtv kb import` adds DBpedia"
        yield Finding("absent", "Knowledge", "only the starter entities", mend)


def server(folder: DataFolder) -> Iterator[Finding]:
    if not folder.server_file.exists():
        yield Finding("absent", "Server", "none runs on this folder", "`linkedtv serve` starts one")
    elif (api := RemoteApi(**json.loads(folder.server_file.read_bytes()))).is_up():
        yield Finding("ok", "Server", f"answers at {api.url}")
    else:
        mend = "it is starting, stopping or was killed; if it stays so, see its log and start it again"
        yield Finding("warning", "Server", f"does not answer at {api.url}", mend)
