"""linkedtv relink"""

import click

from linkedtv.cli.output import counted, tell
from linkedtv.cli.session import Session


@click.command("relink")
@click.pass_obj
def command(session: Session) -> None:
    """Link all stored text again, as after `kb import`."""
    changed = session.api_with_data.post("/relink")["changed"]
    session.api_with_data.settle()
    tell(f"The annotations of {counted(changed, 'item')} changed.")
