"""linkedtv account"""

import sys
from urllib.parse import quote

import click

from linkedtv.cli.output import print_table, tell
from linkedtv.cli.session import Session


@click.group("account")
def command() -> None:
    """Manage the people who sign in with a password."""


def _ask_password() -> str:
    """Never from the command line, where other users and the shell's history would see it."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")


def _path(name: str) -> str:
    return f"/accounts/{quote(name, safe='')}"


@command.command()
@click.argument("name")
@click.option("--role", required=True, type=click.Choice(["admin", "editor", "analyst", "viewer"]))
@click.option("--viewer", help="The viewer's id, for the role viewer.")
@click.pass_obj
def create(session: Session, name: str, role: str, viewer: str | None) -> None:
    """Add a person. The password is asked for, or read from standard input."""
    person = {"name": name, "password": _ask_password(), "role": role, "viewer": viewer}
    tell(f"{session.api.post('/accounts', person)['name']} can now sign in as {role}.")


@command.command("list")
@click.pass_obj
def list_accounts(session: Session) -> None:
    """List the people who can sign in."""
    columns = ("name", "role", "viewer", "created")
    people = session.api.get("/accounts")["accounts"]
    print_table(columns, ([person[column] for column in columns] for person in people))


@command.command()
@click.argument("name")
@click.pass_obj
def password(session: Session, name: str) -> None:
    """Set a person's password, and sign them out everywhere."""
    body = {"password": _ask_password()}
    session.api.call("PUT", f"{_path(name)}/password", body)


@command.command()
@click.argument("name")
@click.pass_obj
def remove(session: Session, name: str) -> None:
    """Remove a person's account. A viewer's history stays; `viewer erase` removes that."""
    session.api.call("DELETE", _path(name))
