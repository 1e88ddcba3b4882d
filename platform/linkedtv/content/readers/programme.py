"""Subtitles and chapters joined into a programme, on the clock of its media file."""

from itertools import groupby, pairwise
from typing import Any, Literal

from linkedtv.content.model import Chapter, Cue
from linkedtv.content.readers.formats import format_of
from linkedtv.content.readers.source import Reading, ReadOptions, Source
from linkedtv.content.readers.timeline import Timeline
from linkedtv.errors import InputError

HOUR = 3600
BROADCAST_START = 10 * HOUR
LONGEST_LEADER = 180
LONGEST_ROLL_GAP = 0.5
SHORTEST_ROLL = 2


def read_programme(source: Source, options: ReadOptions, *, is_chapter_file: bool) -> Reading:
    if is_chapter_file and options.chapters:
        raise InputError(
            f"{source.name}: is itself a chapter file; give subtitles, or no second chapter file"
        )
    chapter_file = source if is_chapter_file else options.chapters
    subtitles = (
        Timeline() if is_chapter_file else read_timeline(source, "cues", may_be_blank=not chapter_file)
    )
    if not subtitles.cues and not chapter_file:
        return Reading(notes=[f"{source.name}: has no cues with text"])
    chapters = read_timeline(chapter_file, "chapters") if chapter_file else Timeline()
    reading = Reading(notes=subtitles.notes + chapters.notes, named_by_file=not options.id)
    fields = {
        "id": source.stem,
        "kind": "programme",
        "title": chapters.title or subtitles.title or options.id or source.stem,
        "lang": options.lang or subtitles.lang,
    }
    reading.add(
        fields | timed_fields(source.name, subtitles, chapters, reading.notes) | options.item_fields(),
        source.name,
    )
    return reading


def read_timeline(
    source: Source, role: Literal["cues", "chapters"], *, may_be_blank: bool = False
) -> Timeline:
    """A file of which nothing could be used is refused, with the first reason."""
    timeline: Timeline = format_of(source).read(role, source)
    if not getattr(timeline, role) and (timeline.notes or not may_be_blank):
        cause = f" ({timeline.notes[0]})" if timeline.notes else ""
        raise InputError(f"{source.name}: holds no {'cues with text' if role == 'cues' else role}{cause}")
    return timeline


def timed_fields(name: str, subtitles: Timeline, chapters: Timeline, notes: list[str]) -> dict[str, Any]:
    """The `cues` and `chapters` of an item. `name` is what notes call it."""
    cues = _without_repeats(name, sorted(subtitles.cues, key=lambda cue: cue.start), notes)
    parts = sorted(chapters.chapters, key=lambda chapter: chapter.start)
    cue_origin = _origin([cue.start for cue in cues], subtitles.origin)
    part_origin = _origin([part.start for part in parts], chapters.origin or cue_origin)
    for what, timed, origin in (("cues", cues, cue_origin), ("chapters", parts, part_origin)):
        if origin:
            notes.append(
                f"{name}: the {what} count from time code {clock(origin)}, so they were moved back by that"
            )
            for span in timed:
                span.start = max(0, round(span.start - origin, 3))
                span.end = None if span.end is None else max(0, round(span.end - origin, 3))
    if parts and cues:
        _close(name, parts, cues, notes)
    return {"cues": cues, "chapters": parts}


def clock(seconds: float) -> str:
    return f"{int(seconds // HOUR):02}:{int(seconds % HOUR // 60):02}:{int(seconds % 60):02}"


def _origin(starts: list[float], stated: float | None) -> float:
    """Broadcast files count from 10:00:00, and may have a leader before it or an identifying cue at zero."""
    if len(starts) > 1 and starts[0] < 1 and starts[1] >= (stated or BROADCAST_START) - LONGEST_LEADER > 0:
        starts = starts[1:]
    if not starts:
        return 0
    if stated and starts[0] >= stated - LONGEST_LEADER and starts[-1] >= stated:
        return stated
    if (
        BROADCAST_START - LONGEST_LEADER <= starts[0] < BROADCAST_START + HOUR
        and starts[-1] >= BROADCAST_START
    ):
        return BROADCAST_START
    return 0


def _rolled_over(earlier: Cue, later: Cue) -> int:
    """How many of the later cue's first lines are the earlier cue's last."""
    if later.start - earlier.end > LONGEST_ROLL_GAP:
        return 0
    old, new = earlier.text.split("\n"), later.text.split("\n")
    return next(
        (count for count in range(min(len(old), len(new), 4), 0, -1) if old[-count:] == new[:count]), 0
    )


def _without_repeats(name: str, cues: list[Cue], notes: list[str]) -> list[Cue]:
    """Roll-up captions show each line again above the next. Elsewhere a repeated line was said twice."""
    overlaps = [(_rolled_over(earlier, later), later) for earlier, later in pairwise(cues)]
    repeats = [0] * bool(cues)
    for _, group in groupby(overlaps, key=lambda overlap: overlap[0] > 0):
        run = list(group)
        rolls = len(run) >= SHORTEST_ROLL and any(count <= cue.text.count("\n") for count, cue in run)
        repeats += (count if rolls else 0 for count, _ in run)
    if any(repeats):
        notes.append(f"{name}: dropped {sum(repeats)} lines that roll-up captions repeat")
    for count, cue in zip(repeats, cues, strict=True):
        cue.text = " ".join(cue.text.split("\n")[count:])
    return [cue for cue in cues if cue.text]


def _close(name: str, chapters: list[Chapter], cues: list[Cue], notes: list[str]) -> None:
    end = max(cue.end for cue in cues)
    if chapters[-1].end is None and end > chapters[-1].start:
        chapters[-1].end = end
    if late := [chapter for chapter in chapters if chapter.start >= end]:
        notes.append(
            f"{name}: {len(late)} of the chapters start after the last cue ends at {clock(end)}; "
            "check that both files belong to one programme"
        )
