"""linkedtv backup"""

from pathlib import Path

import click

from linkedtv.cli.output import counted, tell
from linkedtv.cli.session import Session
from linkedtv.upkeep.existing import require_existing


@click.command("backup")
@click.argument("target", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.pass_obj
def command(session: Session, target: Path) -> None:
    """Copy everything, as it is at one moment, to a new folder. A server may keep running."""
    require_existing(session.folder)
    size = session.api.post("/backups", {"path": str(target.expanduser().absolute())})
    tell(f"Backed up {counted(size['files'], 'file')}, {size['bytes'] / 1e6:,.1f} MB, to {target}.")
