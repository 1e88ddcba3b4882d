"""linkedtv doctor"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict

import click

from linkedtv.cli.output import counted, format_option, print_json, tell
from linkedtv.cli.session import Session
from linkedtv.errors import LinkedTVError
from linkedtv.folder import DataFolder
from linkedtv.operation.findings import Finding

Check = Callable[[DataFolder], Iterable[Finding]]

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


def _checks() -> list[tuple[str, Check]]:
    """Those that need the libraries, each with the subject under which an error that it raises is shown."""
    from linkedtv.cli import folder_checks, machine_checks
    from linkedtv.cluster import health

    return [
        ("Data folder", folder_checks.permissions),
        ("Settings", folder_checks.settings),
        ("Format", folder_checks.format_and_base),
        ("Knowledge", folder_checks.knowledge),
        ("spaCy pipeline", machine_checks.spacy_pipeline),
        ("Speech model", machine_checks.speech_model),
        ("Disk", machine_checks.disk_space),
        ("Open files", machine_checks.open_files),
        ("Proxy", folder_checks.proxy),
        ("Server", folder_checks.server),
        ("Cluster", health.findings),
    ]


@click.command("doctor")
@format_option("text", "json")
@click.pass_obj
def command(session: Session, output: str) -> None:
    """Say what is installed, what is missing and how to mend it.

    It changes nothing, and exits with 1 if it finds a fault.
    """
    findings = list(_findings(session.folder))
    if output == "json":
        print_json([asdict(finding) for finding in findings])
    else:
        for finding in findings:
            verdict = click.style(f"{finding.verdict:8}", fg=_COLOURS.get(finding.verdict))
            click.echo(f"{verdict} {finding.subject:15} {finding}")
    if faults := sum(finding.verdict == "fault" for finding in findings):
        tell(f"{counted(faults, 'fault')} to mend.")
        raise SystemExit(1)


def _findings(folder: DataFolder) -> Iterator[Finding]:
    from linkedtv.cli import library_checks

    yield from library_checks.python(folder)
    yield from library_checks.libraries(folder)
    try:
        checks = _checks()
    except ImportError as error:
        yield Finding("fault", "Libraries", f"the other checks cannot run: {error}")
        return
    faulty: set[str] = set()
    for subject, check in checks:
        try:
            found = list(check(folder))
        except (LinkedTVError, OSError, ImportError, ValueError) as error:
            # A faulty setting trips every check that reads it, and is shown once.
            found = [] if "Settings" in faulty else [Finding("fault", subject, str(error))]
        faulty.update(finding.subject for finding in found if finding.verdict == "fault")
        yield from found
