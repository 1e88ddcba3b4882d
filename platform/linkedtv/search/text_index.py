"""The tantivy index of published words. It follows the snapshot, and names an item by its row there."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from threading import Lock
from typing import NamedTuple

import numpy as np
import tantivy
from tantivy import Occur, Query

from linkedtv.batches import batches
from linkedtv.engine import Engine
from linkedtv.errors import UnavailableError
from linkedtv.folder import write_privately
from linkedtv.graph.names import digest
from linkedtv.recommend.options import Filters
from linkedtv.search.passages import Passage, read_passages
from linkedtv.search.words import stems_in
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Floats, Numbers

_LAYOUT = 2
_ROWS_PER_QUERY = 1000
_WRITER_BYTES = 64_000_000


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder().add_integer_field("row", indexed=True, fast=True)
    # Words arrive stemmed, so that all languages share one field and its statistics.
    for field in ("title", "text"):
        builder.add_text_field(field, tokenizer_name="whitespace")
    builder.add_text_field("facet", tokenizer_name="raw", index_option="basic")
    return builder.add_bytes_field("passage", stored=True).build()


SCHEMA = _schema()


class Hits(NamedTuple):
    rows: Numbers
    scores: Floats


def term(field: str, value: str) -> Query:
    return Query.term_query(SCHEMA, field, value, "freq")


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


class Texts:
    """One state of the text index, as far as it concerns the rows of `index`."""

    def __init__(self, searcher: tantivy.Searcher, index: Index) -> None:
        self.searcher = searcher
        self.index = index

    def best(self, question: Query, limit: int, filters: Filters | None = None) -> Hits:
        for facet, values in (("kind", filters.kind), ("language", filters.language)) if filters else ():
            if values:
                allowed = any_of(term("facet", f"{facet}:{value}") for value in values)
                question = question.and_must_match(Query.const_score_query(allowed, 0))
        hits = self.searcher.search(question, limit, count=False).hits
        rows = np.array(self.searcher.fast_field_values("row", [hit[1] for hit in hits]), dtype=np.intp)
        known = rows < len(self.index.items)
        return Hits(rows[known], np.array([hit[0] for hit in hits], dtype=float)[known])

    def passage(self, row: int) -> Passage:
        for _, address in self.searcher.search(Query.term_query(SCHEMA, "row", row), 1, count=False).hits:
            return Passage(*json.loads(self.searcher.doc(address)["passage"][0]))
        return Passage("", [])

    def rarity(self, stem: str) -> float:
        """The inverse document frequency; 0 for a word that no text has."""
        count = self.searcher.doc_freq("text", stem) or self.searcher.doc_freq("title", stem)
        return float(np.log1p(self.searcher.num_docs / count)) if count else 0.0


class TextIndex:
    """A mark beside the files names the last change in them, and the numbering of rows that they use."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._folder = engine.folder.cache / "search"
        self._mark = self._folder / "mark.json"
        self._lock = Lock()
        self._files: tantivy.Index | None = None
        self._change = -1
        # Files that are missing, damaged or of another release are made anew; the graph has it all.
        with suppress(OSError, ValueError):
            layout, change, count, numbering = json.loads(self._mark.read_bytes())
            index = engine.snapshots.current.index
            if (layout, numbering) == (_LAYOUT, _numbering(index, count)) and change <= index.change:
                self._files, self._change = tantivy.Index.open(str(self._folder)), change
        # So that a search after a large import does not have to wait for it.
        engine.background.every(5, lambda: self.texts(engine.snapshots.current.index))

    def texts(self, index: Index) -> Texts:
        """With at least the changes that `index` reflects."""
        with self._lock:
            if self._files is None or self._change < index.change:
                try:
                    self._files = self._caught_up(self._engine.snapshots.current.index)
                except (OSError, ValueError) as error:
                    self._files = None
                    raise UnavailableError(
                        f"cannot write the search index in {self._folder}: {error}"
                    ) from error
            return Texts(self._files.searcher(), index)

    def _caught_up(self, index: Index) -> tantivy.Index:
        files = self._files
        changed = self._engine.changes.between(self._change, index.change) if files else None
        if files is None or changed is None:
            self._mark.unlink(missing_ok=True)
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir(parents=True)
            files, outdated = tantivy.Index(SCHEMA, str(self._folder)), []
            rows = list(index.row_of.values())
        else:
            family = index.with_families(changed)
            rows = outdated = [row for row, item in enumerate(index.items) if item in family]
        files.config_reader("manual")
        with files.writer(_WRITER_BYTES, 1) as writer:
            for row in outdated:
                writer.delete_documents_by_term("row", row)
            findable = (row for row in rows if (card := index.cards[row]) and card.kind != "entity")
            for batch in batches(findable, _ROWS_PER_QUERY):
                for row, passage in read_passages(self._engine.store, index, batch).items():
                    writer.add_document(_document(index, row, passage))
        files.reload()
        count = len(index.items)
        write_privately(
            self._mark, json.dumps([_LAYOUT, index.change, count, _numbering(index, count)]).encode()
        )
        self._change = index.change
        return files


def _numbering(index: Index, count: int) -> str:
    return digest(" ".join(index.items[:count]))


def _document(index: Index, row: int, passage: Passage) -> tantivy.Document:
    card, document = index.card(row), tantivy.Document()
    whole = index.card(index.row_of_id[card.programme or card.id])
    document.add_integer("row", row)
    document.add_text("title", " ".join(stems_in(card.title or "", card.lang)))
    document.add_text("text", " ".join(stems_in(passage.text, card.lang)))
    languages = (card.lang, card.lang.partition("-")[0]) if card.lang else ()
    for facet in {f"kind:{card.kind}", f"kind:{whole.kind}", *(f"language:{code}" for code in languages)}:
        document.add_text("facet", facet)
    document.add_bytes("passage", json.dumps(passage).encode())
    return document
