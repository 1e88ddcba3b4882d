"""What a viewer says about language, kind and length. It moves search results, and hides none."""

import numpy as np
from pydantic import Field

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer
from linkedtv.content.model import Language
from linkedtv.events.model import ContextWord
from linkedtv.recommend.facets import matching_rows, once_per_index
from linkedtv.recommend.options import Filters
from linkedtv.records import Record
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Floats, Numbers


class MediaPreferences(Record):
    kind: list[ContextWord] = Field([], max_length=20, description="Items of other kinds move down")
    language: list[Language] = Field([], max_length=20, description="Items in other languages move down")
    longest_minutes: float | None = Field(None, gt=0, le=10_080, description="Longer items move down")


def read_media(database: Database, viewer: Viewer) -> MediaPreferences:
    rows = database.rows("SELECT preferences FROM media_preferences WHERE viewer = ?", viewer.key)
    return MediaPreferences.model_validate_json(rows[0][0] if rows else "{}")


def write_media(database: Database, viewer: Viewer, media: MediaPreferences) -> None:
    database.rows(
        "INSERT INTO media_preferences SELECT key, ? FROM viewers WHERE key = ?"
        " ON CONFLICT (viewer) DO UPDATE SET preferences = excluded.preferences",
        media.model_dump_json(),
        viewer.key,
    )


def misfits(index: Index, rows: Numbers, media: MediaPreferences) -> Floats:
    """How many of the preferences each row goes against."""
    against = np.zeros(len(rows))
    for filters in (Filters(kind=media.kind), Filters(language=media.language)):
        if (fitting := matching_rows(index, filters)) is not None:
            against += ~np.isin(rows, fitting, kind="table")
    if media.longest_minutes:
        against += lengths_of(index)[rows] > 60 * media.longest_minutes
    return against


@once_per_index
def lengths_of(index: Index) -> Floats:
    """Seconds by row, for chapters and their programmes; NaN where it is not known."""
    lengths = np.full(len(index.items), np.nan)
    for programme, chapters in index.chapters_of.items():
        for row in chapters:
            if end := (card := index.card(row)).end:
                so_far = float(lengths[programme])
                lengths[row] = end - (card.start or 0)
                lengths[programme] = np.fmax(so_far, end)
    return lengths
