"""Backups and checks, and the jobs that carry out deletions."""

from pathlib import Path
from typing import Annotated

from flask import Blueprint
from flask.blueprints import BlueprintSetupState
from pydantic import StringConstraints

from linkedtv.accounts.tokens import LOCAL, Caller
from linkedtv.engine import Engine
from linkedtv.errors import ForbiddenError
from linkedtv.records import Record
from linkedtv.upkeep.backup import BackupSize, back_up, drop_leftovers
from linkedtv.upkeep.check import Findings, check
from linkedtv.upkeep.retention import Retention
from linkedtv.web.callers import ADMINS
from linkedtv.web.routes import route

blueprint = Blueprint("upkeep", __name__)


class BackupRequest(Record):
    path: Annotated[str, StringConstraints(pattern=r"^[^\x00]+$")]


@blueprint.record_once
def start_jobs(state: BlueprintSetupState) -> None:
    """Retention also starts the refits of the audience model, among them one that a crash left undone."""
    engine = state.app.extensions["linkedtv"]
    drop_leftovers(engine.folder)
    engine.feature(Retention)


@route("POST", "/backups", ADMINS, status=201)
def make_backup(engine: Engine, caller: Caller, body: BackupRequest) -> BackupSize:
    """Write a backup to a new folder on the server's disk.

    This takes the local token of `linkedtv backup`, so that no caller from elsewhere chooses where the server writes.
    """
    if caller != LOCAL:
        raise ForbiddenError("run `linkedtv backup DIR` on the server's machine")
    return back_up(engine, Path(body.path))


@route("POST", "/check", ADMINS)
def check_data(engine: Engine) -> Findings:
    """Validate all data against the shapes and the violation queries."""
    return check(engine)
