"""Upkeep of a mistyped folder would make an empty one, and report success."""

from linkedtv.errors import NotFoundError
from linkedtv.folder import DataFolder


def require_existing(folder: DataFolder) -> None:
    if not folder.format_file.exists():
        raise NotFoundError(f"{folder.path} is not a data folder; name one with --data or LINKEDTV_DATA")
