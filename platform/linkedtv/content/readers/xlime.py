"""RDF in xLiMe's data model: posts, news articles, and the speech and on-screen text of programmes."""

import re
from collections import defaultdict
from typing import Any

import pyoxigraph

from linkedtv.content.readers.source import Reading, ReadOptions, Source, language
from linkedtv.content.readers.times import Calendar, convert
from linkedtv.errors import InputError

SPEECH_SECONDS = 40
SCREEN_SECONDS = 5
"""The model gives no ends. A cue runs to the next of its kind, and for at most so long."""

_KINDS = {"MicroPost": "post", "Post": "post", "NewsArticle": "article"}
_FRAME = re.compile(r"^\s*(\d+\.\d+)\s*,", re.M)
_TRACK = re.compile(r"/(audio|video)$")


class _Graph:
    """All graphs as one. Terms go by their local names, since the model's namespaces changed over time."""

    def __init__(self, source: Source) -> None:
        self.nodes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        syntax = pyoxigraph.RdfFormat.N_QUADS if source.suffix == ".nq" else pyoxigraph.RdfFormat.TRIG
        try:
            # Lenient, because addresses from the social web are often not quite IRIs.
            for quad in pyoxigraph.parse(source.text, syntax, lenient=True):
                subject, value = (getattr(node, "value", "") for node in (quad.subject, quad.object))
                self.nodes[subject][_local_name(quad.predicate.value)].append(value)
        except SyntaxError as error:
            raise InputError(
                f"{source.line(error.lineno)}: is not valid {syntax.name}: {error.msg}"
            ) from error

    def all(self, node: str, name: str) -> list[str]:
        return list(dict.fromkeys(self.nodes.get(node, {}).get(name, [])))

    def one(self, node: str, name: str) -> str | None:
        return next(iter(self.all(node, name)), None)


def _local_name(address: str) -> str:
    return address.rpartition("#")[2].rpartition("/")[2]


def read(source: Source, options: ReadOptions) -> Reading:
    graph, reading, calendar = _Graph(source), Reading(), Calendar(options.timezone, options.dayfirst)
    owners = {track: node for node in graph.nodes for track in graph.all(node, "hasTrack")}
    tracks, found = defaultdict(list), []
    for node in graph.nodes:
        types = [_local_name(name) for name in graph.all(node, "type")]
        if "AudioTrack" in types or "VideoTrack" in types:
            tracks[owners.get(node) or _TRACK.sub("", node)].append(node)
        elif kind := next((_KINDS[name] for name in types if name in _KINDS), None):
            text = graph.one(node, "content")
            found.append(
                (node, {"kind": kind, "text": text, "entities": _entities(graph, node, source) or None})
            )
    found += [(node, _programme(graph, node, own, source)) for node, own in tracks.items()]
    if not found:
        raise InputError(
            f"{source.name}: has no sioc:MicroPost, kdo:NewsArticle, ma:AudioTrack or ma:VideoTrack; "
            "for DBpedia dumps use `linkedtv kb import`"
        )
    for node, fields in found:
        place = f"{source.name}, <{node}>"
        described = {
            "id": node,
            "title": graph.one(node, "title"),
            "lang": language(graph.one(node, "language")),
            "url": graph.one(node, "source")
            or (node if node in tracks and node.startswith("http") else None),
        }
        if created := graph.one(node, "created"):
            described |= convert({"published": created}, {"published": calendar.read}, place)
        reading.add({name: value for name, value in (*described.items(), *fields.items()) if value}, place)
    reading.notes += calendar.notes(source.name)
    return reading


def _entities(graph: _Graph, node: str, source: Source) -> list[dict[str, Any]]:
    """Those of DBpedia. A text with none is left to the linker."""
    degrees: dict[str, float] = {}
    for note in graph.all(node, "hasAnnotation"):
        if "dbpedia.org/resource/" in (entity := graph.one(note, "hasEntity") or ""):
            confidence = _number(
                graph.one(note, "hasConfidence") or "1", f"{source.name}, <{node}>: hasConfidence"
            )
            degrees[entity] = max(confidence, degrees.get(entity, 0))
    return [{"iri": entity, "degree": degree} for entity, degree in degrees.items()]


def _programme(graph: _Graph, node: str, tracks: list[str], source: Source) -> dict[str, Any]:
    """Positions count the seconds of a channel's whole stream, so the programme starts with its first text."""
    place, spoken, shown = f"{source.name}, <{node}>", [], []
    for track in tracks:
        for speech in graph.all(track, "hasRecognisedSpeech"):
            position = _number(graph.one(speech, "hasStreamPosition") or "", f"{place}: hasStreamPosition")
            spoken.append((position, graph.one(speech, "hasASRText") or ""))
        for content in graph.all(track, "content"):
            before, *frames = _FRAME.split(content)
            if before.strip():
                raise InputError(
                    f"{place}: on-screen text must start with its stream position, as in '12.0, WORD'"
                )
            shown += [
                (float(at), words.replace(",", " "))
                for at, words in zip(frames[::2], frames[1::2], strict=True)
            ]
    first = min((position for position, _ in spoken + shown), default=0.0)
    tags = (graph.one(tag, "label") for track in tracks for tag in graph.all(track, "hasLanguage"))
    cues = _cues(spoken, first, SPEECH_SECONDS) + _cues(shown, first, SCREEN_SECONDS)
    return {"kind": "programme", "lang": language(next(tags, None)), "cues": cues}


def _cues(texts: list[tuple[float, str]], first: float, longest: float) -> list[dict[str, Any]]:
    texts = sorted(set(texts))
    following = [*(position for position, _ in texts[1:]), float("inf")]
    return [
        {"start": start - first, "end": min(start + longest, end) - first, "text": " ".join(words.split())}
        for (start, words), end in zip(texts, following, strict=False)
    ]


def _number(spelling: str, place: str) -> float:
    try:
        return float(spelling)
    except ValueError as error:
        raise InputError(f"{place} must be a number, not {spelling[:40]!r}") from error
