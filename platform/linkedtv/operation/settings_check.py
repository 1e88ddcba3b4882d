"""Find settings that nothing reads, and values that would be refused only on first use."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from linkedtv.errors import InputError
from linkedtv.folder import DataFolder
from linkedtv.operation.findings import Finding
from linkedtv.settings import Section

_PREFIX = "LINKEDTV_"
# These are for the command, the tracker and the tests.
_OTHER_VARIABLES = re.compile(r"data|tracker_home|test_\w+|fail_on_skip")
_PACKAGE = Path(__file__).parents[1]


def all_sections() -> list[type[Section]]:
    """Only the modules that declare one are imported."""
    for path in _PACKAGE.rglob("*.py"):
        if re.search(rb"\(Section\):", path.read_bytes()):
            import_module(".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts))
    return Section.__subclasses__()


def settings_findings(folder: DataFolder) -> Iterator[Finding]:
    """A stray variable is only a warning, since an orchestrator may set some that bear our name."""
    text, keys = _read(folder.settings)
    variables = {
        name.upper().removeprefix(_PREFIX).lower() for name in os.environ if name.upper().startswith(_PREFIX)
    }
    variables = {name for name in variables if not _OTHER_VARIABLES.fullmatch(name)}
    given, sections = {*keys, *variables}, Section.__subclasses__()
    if given - _names(sections):
        sections = all_sections()
    known = _names(sections)
    for key in (key for key in keys if key not in known):
        mend = _mend(key.lower(), known, "{}", "remove it, and keep all settings outside any [table]")
        yield Finding(
            "fault", "Settings", f"{_place(folder.settings, text, key)}: {key!r} is no setting", mend
        )
    for name in sorted(variables - known):
        mend = _mend(name.upper(), [each.upper() for each in known], _PREFIX + "{}", "unset it")
        yield Finding("warning", "Settings", f"{_PREFIX}{name.upper()} is no setting, and is ignored", mend)
    for section in (section for section in sections if given & section.model_fields.keys()):
        try:
            section.load(folder)
        except InputError as error:
            yield Finding("fault", "Settings", str(error))


def _names(sections: list[type[Section]]) -> set[str]:
    return {name for section in sections for name in section.model_fields}


def _read(path: Path) -> tuple[str, list[str]]:
    try:
        text = path.read_text("utf-8-sig") if path.exists() else ""
        return text, list(tomllib.loads(text))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not UTF-8; save it in that encoding") from error
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', error)}") from error


def _place(path: Path, text: str, key: str) -> str:
    found = re.search(rf"""^[ \t\["']*{re.escape(key)}(?![\w-])""", text, re.MULTILINE)
    return f"{path}, line {len(text[: found.end()].splitlines())}" if found else str(path)


def _mend(name: str, known: Collection[str], spelling: str, otherwise: str) -> str:
    nearest = get_close_matches(name.removeprefix(_PREFIX.lower()), known, n=1, cutoff=0.7)
    return f"did you mean {spelling.format(nearest[0])}?" if nearest else otherwise


def require_sound_settings(folder: DataFolder) -> list[Finding]:
    """Raise for the first fault, and return the warnings."""
    findings = list(settings_findings(folder))
    for finding in findings:
        if finding.verdict == "fault":
            raise InputError(str(finding))
    return findings
