"""linkedtv restore"""

from pathlib import Path

import click

from linkedtv.cli.output import counted, tell
from linkedtv.cli.progress import progress_shown
from linkedtv.cli.session import Session
from linkedtv.operation.progress import job


@click.command("restore")
@click.argument("backup", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.pass_obj
def command(session: Session, backup: Path) -> None:
    """Replace all data by a backup's. A server pauses meanwhile.

    What was erased, withdrawn or revoked in this data folder after the backup stays so.
    """
    from linkedtv.upkeep.restore import restore

    with progress_shown(), job("Restoring"):
        erased = restore(session.folder, backup)
    left_out = f", without {counted(erased, 'erased viewer')}" if erased else ""
    tell(f"Restored {backup} to {session.folder.path}{left_out}.")
