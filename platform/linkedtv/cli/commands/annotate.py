"""linkedtv annotate"""

import json
from pathlib import Path

import click

from linkedtv.cli.output import format_option, print_table
from linkedtv.cli.reading import FILE, read_files
from linkedtv.cli.session import Session


@click.command("annotate")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--lang", help="The language, such as en or de, where the file does not say.")
@format_option("jsonl", "table")
@click.pass_obj
def command(session: Session, files: tuple[Path, ...], lang: str | None, output: str) -> None:
    """Print the entity links of some texts, and store nothing."""
    from linkedtv.batches import batches
    from linkedtv.content.document import Document

    documents = [Document(item) for reading in read_files(files, lang=lang) for item in reading.items]
    texts = [
        {"id": part_id, "text": document.text_of(part), "lang": part.lang or document.item.lang}
        for document in documents
        for part_id, part in document.parts.items()
    ]
    linked = (
        entry for batch in batches(texts, 100) for entry in session.api.post("/annotate", batch)["texts"]
    )
    if output == "jsonl":
        for entry in linked:
            click.echo(json.dumps(entry, ensure_ascii=False))
        return
    rows = (
        (
            entry["id"],
            found["start"],
            found["text"],
            found["label"],
            ", ".join(name.rpartition("/")[2] for name in found["types"]),
            found["degree"],
        )
        for entry in linked
        for found in entry["mentions"]
    )
    print_table(("item", "at", "text", "entity", "types", "degree"), rows)
