"""The knowledge that ships with the package, read from starter/*.tsv."""

import csv
import hashlib
import re
from bisect import bisect_left
from functools import cache
from pathlib import Path

from linkedtv.knowledge.iris import DBR, entity_id
from linkedtv.knowledge.layer import CURATED, LABEL, LAST_CHARACTER, RELATION, STARTER, TYPE, Facts, Name
from linkedtv.knowledge.names import key_of

_PEOPLE = re.compile(r"(Person|Politician|OfficeHolder|President|Minister|Chancellor|Player|Actor|Writer)$")


class StarterLayer:
    def __init__(self, folder: Path) -> None:
        self.entities: dict[str, Facts] = {}
        self._names: dict[str, list[Name]] = {}
        self._places: dict[str, int] = {}
        texts = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.tsv"))]
        self.digest = hashlib.sha256("".join(texts).encode()).hexdigest()
        for text in texts:
            lines = (line for line in text.split("\n") if not line.startswith("#"))
            rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
            for place, row in enumerate(rows):
                self._add(row, place)
        self._given_names = {
            entity.partition("_")[0]
            for entity, facts in self.entities.items()
            if entity.count("_") == 1 and any(map(_PEOPLE.search, facts[TYPE]))
        }
        self._keys = sorted(self._names)
        self._beginnings = {key[:at] for key in self._keys for at, sign in enumerate(key) if sign == " "}

    def facts(self, entity: str) -> Facts:
        return self.entities.get(entity, {})

    def names(self, key: str) -> tuple[list[Name], bool]:
        return self._names.get(key, []), key in self._beginnings

    def keys(self, prefix: str, limit: int) -> list[str]:
        start = bisect_left(self._keys, prefix)
        return self._keys[start : bisect_left(self._keys, prefix + LAST_CHARACTER)][:limit]

    def completions(self, prefix: str, limit: int) -> list[str]:
        # A file lists its best known entities first, so the place of a row stands in for its fame.
        found = {name.entity for key in self.keys(prefix, len(self._keys)) for name in self._names[key]}
        return sorted(found, key=self._places.__getitem__)[: limit * 4]

    def is_given_name(self, word: str) -> bool:
        return word in self._given_names

    def _add(self, row: dict[str, str], place: int) -> None:
        entity = entity_id(DBR + row["name"])
        self._places.setdefault(entity, place)
        concept = row["en"].partition("|")[0].partition(" ")[0].islower() and not _is_brand(row)
        facts = self.entities.setdefault(
            entity, {STARTER: ["concept" if concept else "name", *row["types"].split()]}
        )
        facts.setdefault(TYPE, []).extend(row["types"].split())
        for fact in row["facts"].split():
            relation, _, target = fact.partition("=")
            facts.setdefault(RELATION + relation, []).append(entity_id(DBR + target))
        for lang in ("en", "de"):
            spellings = [spelling for spelling in row[lang].split("|") if spelling]
            if spellings:
                label = spellings[0]
                facts.setdefault(LABEL + lang, [label[0].upper() + label[1:] if concept else label])
            for spelling in spellings:
                bearers = self._names.setdefault(key_of(spelling), [])
                rank = len({name.entity for name in bearers if name.lang == lang} - {entity})
                bearers.append(Name(entity, CURATED, lang, spelling, rank))


def _is_brand(row: dict[str, str]) -> bool:
    """Some names are written in lower case. German, which capitalises every noun, leaves them so."""
    return bool(row["types"]) and row["de"].partition("|")[0].islower()


@cache
def starter_layer() -> StarterLayer:
    return StarterLayer(Path(__file__).with_name("starter"))
