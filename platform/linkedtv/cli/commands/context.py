"""linkedtv context"""

from typing import Any

import click

from linkedtv.cli.api import viewer_path
from linkedtv.cli.listing import lang_option
from linkedtv.cli.output import format_option, print_json, print_table
from linkedtv.cli.session import Session


@click.group("context")
def command() -> None:
    """List a viewer's contexts, and set their scopes."""


@command.command("list")
@click.argument("viewer")
@lang_option
@format_option("table", "json")
@click.pass_obj
def list_contexts(session: Session, viewer: str, lang: str, output: str) -> None:
    """List the values that --context can take for this viewer."""
    answer = session.api_with_data.get(viewer_path(viewer, "/contexts"), lang=lang)
    if output == "json":
        print_json(answer)
    else:
        _print_contexts(answer)


@command.command("set-scope")
@click.argument("viewer")
@click.argument("name")
@click.argument("concepts", nargs=-1)
@click.pass_obj
def set_scope(session: Session, viewer: str, name: str, concepts: tuple[str, ...]) -> None:
    """Name a scope, such as work, and the concepts that it stresses."""
    _print_contexts(
        session.api_with_data.call(
            "PUT", viewer_path(viewer, "/scopes"), {"name": name, "concepts": concepts}
        )
    )


@command.command("delete-scope")
@click.argument("viewer")
@click.argument("name")
@click.pass_obj
def delete_scope(session: Session, viewer: str, name: str) -> None:
    """Delete a scope."""
    session.api_with_data.call("DELETE", viewer_path(viewer, "/scopes"), name=name)


def _print_contexts(answer: dict[str, Any]) -> None:
    stressed = {
        f"scope:{scope['name']}": ", ".join(named["label"] for named in scope["concepts"])
        for scope in answer["scopes"]
    }
    print_table(
        ("context", "items", "stresses"),
        ((entry["context"], entry["items"], stressed.get(entry["context"])) for entry in answer["contexts"]),
    )
