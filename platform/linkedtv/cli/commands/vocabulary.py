"""linkedtv vocabulary"""

from pathlib import Path
from typing import Any

import click

from linkedtv.cli.output import format_option, print_json, print_table, tell
from linkedtv.cli.reading import FILE
from linkedtv.cli.session import Session

_COUNTS = ("classes", "new_classes", "mapped_classes", "sensitive_classes", "links_left_out")


@click.group("vocabulary")
def command() -> None:
    """Use other ontologies beside the bundled one."""


@command.command("import")
@click.argument("file", type=FILE)
@click.option("--name", help="Otherwise the file's. A vocabulary of the same name is replaced.")
@click.option(
    "--match-labels", is_flag=True, help="Put each bundled topic under an imported one of the same name."
)
@click.pass_obj
def import_vocabulary(session: Session, file: Path, name: str | None, match_labels: bool) -> None:
    """Add an ontology in OWL, SKOS or KRSS."""
    from linkedtv.content.readers.source import Source

    source = Source.from_path(file)
    found = session.api.post(
        "/vocabularies", source.data, name=name or source.stem, file=file.name, match_labels=match_labels
    )
    session.api.settle()
    _print_vocabularies([found])
    tell("Content and profiles follow. Run `linkedtv train` to refit the audience model too.")


@command.command("list")
@format_option("table", "json")
@click.pass_obj
def list_vocabularies(session: Session, output: str) -> None:
    """Show the imported vocabularies."""
    found = session.api.get("/vocabularies")
    if output == "json":
        print_json(found)
    elif found["vocabularies"]:
        _print_vocabularies(found["vocabularies"])
    else:
        tell("No vocabulary has been imported.")


@command.command("remove")
@click.argument("name")
@click.pass_obj
def remove_vocabulary(session: Session, name: str) -> None:
    """Take out all that a vocabulary added."""
    session.api.call("DELETE", "/vocabularies", name=name)
    session.api.settle()
    tell(f"Removed {name!r}.")


def _print_vocabularies(vocabularies: list[dict[str, Any]]) -> None:
    rows = ((each["name"], *(f"{each[count]:,}" for count in _COUNTS)) for each in vocabularies)
    print_table(("name", *(count.replace("_", " ") for count in _COUNTS)), rows)
