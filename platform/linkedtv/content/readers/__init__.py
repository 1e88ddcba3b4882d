"""Files in, items out. Readers touch neither the store nor the network."""

from linkedtv.content.readers.formats import format_of
from linkedtv.content.readers.programme import read_programme, read_timeline, timed_fields
from linkedtv.content.readers.source import Reading, ReadOptions, Source
from linkedtv.content.readers.timeline import Timeline
from linkedtv.errors import InputError

__all__ = ["ReadOptions", "Reading", "Source", "read_items"]

MAX_NOTES = 100


def read_items(source: Source, options: ReadOptions = ReadOptions()) -> Reading:  # noqa: B008
    """Read a file in any known format, or raise an InputError that names the place and the cause."""
    file_format = format_of(source)
    if file_format.items:
        reading: Reading = file_format.read("items", source, options)
        _apply_options(source, reading, options)
    else:
        is_chapter_file = not file_format.cues or (bool(file_format.chapters) and _named_as_chapters(source))
        reading = read_programme(source, options, is_chapter_file=is_chapter_file)
    for file in filter(None, (source, options.chapters)):
        reading.notes += file.encoding_notes()
    if not reading.items:
        reading.notes.append(f"{source.name}: holds no items")
    if len(reading.notes) > MAX_NOTES:
        reading.notes[MAX_NOTES:] = [f"{source.name}: and {len(reading.notes) - MAX_NOTES:,} more notes"]
    return reading


def _named_as_chapters(source: Source) -> bool:
    """WebVTT does not say whether its cues are captions or chapters."""
    return source.stem.lower().endswith(("chapters", "kapitel"))


def _apply_options(source: Source, reading: Reading, options: ReadOptions) -> None:
    given = options.item_fields()
    if (given or options.chapters) and len(reading.items) != 1:
        raise InputError(
            f"{source.name}: holds {len(reading.items)} items, but an id, a title, media or a chapter file "
            "can only be given for a single item"
        )
    if options.chapters:
        chapters = read_timeline(options.chapters, "chapters")
        reading.notes += chapters.notes
        if reading.items[0].chapters:
            reading.notes.append(
                f"{source.name}: its chapters were replaced by those of {options.chapters.name}"
            )
        given |= timed_fields(source.name, Timeline(cues=reading.items[0].cues), chapters, reading.notes)
    for position, item in enumerate(reading.items):
        if changes := given | ({"lang": options.lang} if options.lang and not item.lang else {}):
            reading.change(position, changes)
