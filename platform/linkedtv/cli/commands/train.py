"""linkedtv train"""

import click

from linkedtv.cli.output import counted, tell
from linkedtv.cli.session import Session


@click.command("train")
@click.pass_obj
def command(session: Session) -> None:
    """Refit the audience model. Profiles need no training."""
    # Training would do this too, but could not show how far it has come.
    session.api_with_data.settle()
    counts = session.api_with_data.post("/train")
    session.api_with_data.settle()
    tell(
        f"Trained on {counted(counts['interests'], 'interest')} of {counted(counts['viewers'], 'viewer')}. "
        f"The model holds {counted(counts['items'], 'item')} that five or more viewers have seen."
    )
