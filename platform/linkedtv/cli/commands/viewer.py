"""linkedtv viewer"""

import click

from linkedtv.cli.api import viewer_path
from linkedtv.cli.output import format_option, print_json, print_table, tell
from linkedtv.cli.session import Session


@click.group("viewer")
def command() -> None:
    """List viewers, record their consent, and export, reset or erase their data."""


def _settle(session: Session) -> None:
    session.api.post("/audience/settle")
    session.api.settle()


@command.command("list")
@click.pass_obj
def list_viewers(session: Session) -> None:
    """Print the viewers' ids, one a line."""
    for viewer_id in session.api.get("/viewers")["viewers"]:
        click.echo(viewer_id)


@command.command()
@click.argument("viewer")
@click.option("--tracking/--no-tracking", default=None, help="Record events and learn from them.")
@click.option("--camera/--no-camera", default=None, help="Let a paired tracker report attention.")
@click.option("--sensitive/--no-sensitive", default=None, help="Learn health, religion, sexuality and party.")
@click.option("--paused/--no-paused", default=None, help="Refuse events for now.")
@click.pass_obj
def consent(session: Session, /, viewer: str, **answers: bool | None) -> None:
    """Show what a viewer agrees to, after recording the answers given."""
    if any(answer is not None for answer in answers.values()):
        session.api.call("PUT", viewer_path(viewer, "/consent"), answers)
        _settle(session)
    state = session.api.get(viewer_path(viewer, "/consent"))
    times = state.pop("answered")
    rows = ((purpose, "yes" if given else "no", times.get(purpose)) for purpose, given in state.items())
    print_table(("purpose", "answer", "time"), rows)


@command.command()
@click.argument("viewer")
@format_option("json", "trig")
@click.pass_obj
def export(session: Session, viewer: str, output: str) -> None:
    """Print everything that is held about a viewer."""
    if output == "json":
        print_json(session.api.get(viewer_path(viewer, "/export")))
    else:
        click.echo(session.api.text(viewer_path(viewer, "/export"), format=output), nl=False)


@command.command()
@click.argument("viewer")
@click.pass_obj
def reset(session: Session, viewer: str) -> None:
    """Forget a viewer's events, statements and profile, for good. Their consent stays."""
    session.api.post(viewer_path(viewer, "/reset"))
    _settle(session)
    tell("The viewer starts over.")


@command.command()
@click.argument("viewer")
@click.pass_obj
def erase(session: Session, viewer: str) -> None:
    """Erase a viewer with all their data, for good."""
    session.api.call("DELETE", viewer_path(viewer))
    _settle(session)
    tell("The viewer is erased.")
