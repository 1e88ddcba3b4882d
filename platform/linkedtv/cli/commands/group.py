"""linkedtv group"""

from typing import Any
from urllib.parse import quote

import click

from linkedtv.cli.api import viewer_path
from linkedtv.cli.listing import filter_options, top_option
from linkedtv.cli.output import format_option, print_csv, print_json, print_table, tell
from linkedtv.cli.session import Session


def _path(viewer: str, *steps: str) -> str:
    return viewer_path(viewer, "".join(f"/{quote(step, safe='')}" for step in ("groups", *steps)))


@click.group("group")
def command() -> None:
    """Households and other groups. Each command acts for one VIEWER."""


@command.command()
@click.argument("viewer")
@click.argument("name")
@click.pass_obj
def create(session: Session, viewer: str, name: str) -> None:
    """Found a group, and print its id."""
    click.echo(session.api.post(_path(viewer), {"name": name})["id"])


@command.command("list")
@click.argument("viewer")
@click.pass_obj
def list_groups(session: Session, viewer: str) -> None:
    """List the viewer's groups."""
    groups = session.api.get(_path(viewer))["groups"]
    print_table(
        ("id", "name", "members"),
        ((group["id"], group["name"], ", ".join(group["members"])) for group in groups),
    )


@command.command()
@click.argument("viewer")
@click.argument("group")
@click.option("--cancel", is_flag=True, help="Cancel all open codes instead.")
@click.pass_obj
def invite(session: Session, viewer: str, group: str, cancel: bool) -> None:
    """Print a code that admits one viewer."""
    if invitation := session.api.call("DELETE" if cancel else "POST", _path(viewer, group, "invitations")):
        click.echo(invitation["code"])
        tell(f"It works once, until {invitation['expires'][:10]}.")


@command.command()
@click.argument("viewer")
@click.argument("code")
@click.pass_obj
def join(session: Session, viewer: str, code: str) -> None:
    """Accept an invitation, and print the group's id."""
    click.echo(session.api.post(_path(viewer, "join"), {"code": code})["id"])


@command.command()
@click.argument("viewer")
@click.argument("group")
@click.argument("member", required=False)
@click.pass_obj
def remove(session: Session, viewer: str, group: str, member: str | None) -> None:
    """Take a member out of the group: by default, the viewer."""
    session.api.call("DELETE", _path(viewer, group, "members", member or viewer))


@command.command()
@click.argument("viewer")
@click.argument("group")
@top_option
@click.option(
    "--strategy",
    type=click.Choice(["average", "least_misery", "merged"]),
    default="average",
    show_default=True,
)
@click.option(
    "--watching", multiple=True, metavar="MEMBER", help="Only for these and the viewer; may be repeated."
)
@filter_options
@format_option("table", "json", "csv")
@click.pass_obj
def recommend(session: Session, /, viewer: str, group: str, output: str, **options: Any) -> None:
    """List what to watch together, best first."""
    answer = session.api.get(_path(viewer, group, "recommendations"), **options)
    if output == "json":
        print_json(answer)
    else:
        rows = ((item["id"], item["title"]) for item in answer["items"])
        (print_csv if output == "csv" else print_table)(("item", "title"), rows)
