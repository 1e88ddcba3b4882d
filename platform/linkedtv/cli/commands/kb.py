"""`linkedtv kb`: add DBpedia dumps to the knowledge base."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from linkedtv.cli.output import counted
from linkedtv.errors import NotFoundError

if TYPE_CHECKING:
    from linkedtv.cli.session import Session

MIRROR = "https://downloads.dbpedia.org"


@click.group("kb")
def command() -> None:
    """Add DBpedia dumps to the knowledge base."""


@command.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.pass_obj
def import_(session: Session, paths: tuple[Path, ...]) -> None:
    """Import dump files (.ttl, .nt or .tsv; plain, .gz or .bz2), or folders of them.

    Text that is already stored keeps its links until you run `linkedtv relink`.
    """
    _import(session, paths)


@command.command()
@click.option("--mirror", default=MIRROR, show_default=True, help="A server with DBpedia's layout of files.")
@click.option("--release", help="A version such as 2022.12.01, which is the default.")
@click.option("--skip-missing", is_flag=True, help="Import the rest if the mirror lacks some files.")
@click.pass_obj
def fetch(session: Session, mirror: str, release: str | None, skip_missing: bool) -> None:
    """Download the English and German dumps and anchor counts, and import them. Run it again to resume."""
    from linkedtv.knowledge.fetching import RELEASE, download, dump_paths

    paths = dump_paths(release or RELEASE)
    fetched = []
    for path in paths:
        target = session.folder.knowledge.joinpath("downloads", *path.split("/")[-2:])
        try:
            with _progress_bar(target.name) as progress:
                download(f"{mirror.rstrip('/')}/{path}", target, progress)
            fetched.append(target)
        except NotFoundError as error:
            click.echo(error, err=True)
    if not fetched or (len(fetched) < len(paths) and not skip_missing):
        raise NotFoundError(
            f"{mirror} lacks {len(paths) - len(fetched)} of the {len(paths)} files, so nothing was imported; "
            "name another --mirror or --release, or import the others with --skip-missing"
        )
    _import(session, fetched)


def _import(session: Session, paths: Iterable[Path]) -> None:
    from linkedtv.knowledge.importing import import_dumps

    with _progress_bar("Reading, then sorting") as progress:
        report = import_dumps(session.folder.knowledge, paths, progress)
    for dump in report.dumps:
        counts = f"{counted(dump.statements, 'statement')}, {counted(dump.invalid, 'invalid line')}"
        click.echo(f"{dump.path.name}: {'imported before' if dump.known else counts}")
        for example in dump.examples:
            click.echo(f"{dump.path}, {example}", err=True)
    session.api.post("/knowledge/refresh")
    session.api.settle()


@contextmanager
def _progress_bar(title: str) -> Iterator[Callable[[int, int | None], None]]:
    from tqdm import tqdm

    with tqdm(desc=title, unit="B", unit_scale=True, delay=0.5, mininterval=1) as bar:

        def show(done: int, total: int | None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
