"""linkedtv rebuild"""

import click

from linkedtv.cli.output import counted, tell
from linkedtv.cli.progress import progress_shown
from linkedtv.cli.session import Session
from linkedtv.operation.progress import job
from linkedtv.upkeep.existing import require_existing


@click.command("rebuild")
@click.pass_obj
def command(session: Session) -> None:
    """Derive all data anew from its sources, and rewrite the store without what was deleted.

    A server pauses meanwhile.
    """
    from linkedtv.upkeep.rebuild import rebuild

    require_existing(session.folder)
    with progress_shown(), job("Rebuilding"):
        size = rebuild(session.folder)
    tell(f"Rebuilt. The store holds {counted(size, 'statement')}.")
