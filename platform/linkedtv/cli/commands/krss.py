"""linkedtv krss"""

from pathlib import Path

import click

from linkedtv.cli.api import viewer_path
from linkedtv.cli.output import counted, format_option, print_json, print_table, tell
from linkedtv.cli.reading import FILE
from linkedtv.cli.session import Session


@click.group("krss")
def command() -> None:
    """Read profiles in LiFR's KRSS. `linkedtv profile --format krss` writes them."""


@command.command("import")
@click.argument("viewer")
@click.argument("file", type=FILE)
@format_option("table", "json")
@click.pass_obj
def import_profile(session: Session, viewer: str, file: Path, output: str) -> None:
    """State a KRSS profile's weights as a viewer's preferences."""
    from linkedtv.content.readers.source import Source

    found = session.api.call("PUT", viewer_path(viewer, "/krss"), Source.from_path(file).data, file=file.name)
    session.api.settle()
    if output == "json":
        print_json(found)
        return
    rows = [
        (
            f"{weight:+.2f}",
            concept,
            "stated, but no item has it yet" if concept in found["unused"] else "stated",
        )
        for concept, weight in found["stated"].items()
    ]
    rows += [
        (f"{each['weight']:+.2f}", " and ".join(each["concepts"]), f"left out: {each['cause']}")
        for each in found["left_out"]
    ]
    rows += [("", name, "left out: unknown, or too general to be an interest") for name in found["unknown"]]
    print_table(("weight", "concept", "outcome"), rows)
    tell(
        f"{counted(len(found['stated']), 'preference')} stated, {len(rows) - len(found['stated'])} left out."
    )
