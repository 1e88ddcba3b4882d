"""linkedtv token"""

from urllib.parse import quote

import click

from linkedtv.cli.output import print_table
from linkedtv.cli.session import Session


@click.group("token")
def command() -> None:
    """Create, list and revoke bearer tokens."""


@command.command()
@click.option("--role", required=True, type=click.Choice(["admin", "editor", "analyst", "player"]))
@click.option("--name", help="What the token is for.")
@click.option("--days", type=float, help="Let it expire after so many days.")
@click.pass_obj
def create(session: Session, role: str, name: str | None, days: float | None) -> None:
    """Print a new token. It is shown only this once."""
    click.echo(session.api.post("/tokens", {"role": role, "name": name, "days": days})["token"])


@command.command("list")
@click.pass_obj
def list_tokens(session: Session) -> None:
    """List the tokens that belong to no viewer."""
    columns = ("id", "role", "name", "created", "expires")
    print_table(
        columns, ([token[column] for column in columns] for token in session.api.get("/tokens")["tokens"])
    )


@command.command()
@click.argument("token_id")
@click.pass_obj
def revoke(session: Session, token_id: str) -> None:
    """Revoke a token by the id that `token list` shows."""
    session.api.call("DELETE", f"/tokens/{quote(token_id, safe='')}")
