"""Small dumps in DBpedia's layout, for the tests of the index and the linker."""

import bz2
import gzip
from pathlib import Path

from linkedtv.knowledge.iris import DBO, DBR

DE = "http://de.dbpedia.org/resource/"
_PREDICATES = {
    "label": "http://www.w3.org/2000/01/rdf-schema#label",
    "comment": "http://www.w3.org/2000/01/rdf-schema#comment",
    "subClassOf": "http://www.w3.org/2000/01/rdf-schema#subClassOf",
    "type": "http://www.w3.org/1999/02/22-rdf-syntax-ns#type",
    "sameAs": "http://www.w3.org/2002/07/owl#sameAs",
    "subject": "http://purl.org/dc/terms/subject",
}


def _term(term: str) -> str:
    if term.startswith('"'):
        return term
    return f"<{term if term.startswith('http') else DBR + term}>"


def triples(lines: str) -> str:
    """N-Triples from lines such as `Cologne label "Köln"@de` and `Cologne type City`."""
    statements = []
    for line in lines.strip().splitlines():
        subject, predicate, value = line.split(maxsplit=2)
        value = DBO + value if predicate in ("type", "subClassOf") else value
        statements.append(
            f"{_term(subject)} <{_PREDICATES.get(predicate, DBO + predicate)}> {_term(value)} .\n"
        )
    return "".join(statements)


def write_dump(path: Path, text: str) -> Path:
    pack = {".gz": gzip.compress, ".bz2": bz2.compress}.get(path.suffix, bytes)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pack(text.encode()))
    return path
