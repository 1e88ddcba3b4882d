"""linkedtv crossmodal"""

from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from linkedtv.cli.listing import lang_option, top_option
from linkedtv.cli.output import counted, format_option, print_csv, print_json, print_table, tell
from linkedtv.cli.reading import FILE
from linkedtv.cli.session import Session
from linkedtv.errors import InputError


@click.group("crossmodal")
def command() -> None:
    """Find images for a text, and texts for an image."""


@command.command()
@click.option(
    "--method",
    type=click.Choice(["semantic", "cca", "kernel-cca", "centroids"]),
    help="How to fit; otherwise semantic.",
)
@click.option(
    "--images",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    help="The folder that holds the images which items give as paths.",
)
@click.option("--pairs", type=int, help="The most pairs of image and text to learn from; otherwise 3000.")
@click.option("--minutes", type=float, help="The longest time to spend on reading images; otherwise 30.")
@click.option("--reread", is_flag=True, help="Read all images again, also those that are known.")
@click.pass_obj
def fit(session: Session, /, **options: Any) -> None:
    """Read the images of published items, and fit the joint space."""
    tell("Reading new images and fitting; with many images this takes a while.")
    given = {name: value for name, value in options.items() if value is not None}
    report = session.api.post("/crossmodal/fit", given)
    tell(
        f"Fitted on {counted(report['pairs'], 'pair')}. "
        f"{counted(report['images'], 'image')} and {counted(report['texts'], 'text')} can be found."
    )
    if quality := report["quality"]:
        tell(
            f"Mean average precision on held-out pairs: {quality['image_to_text']:.2f} from image to text, "
            f"{quality['text_to_image']:.2f} from text to image; chance gives {quality['chance']:.2f}."
        )
    if report["failed"]:
        tell("\n  ".join([f"{counted(report['failed'], 'image')} could not be read:", *report["faults"]]))
    if report["unread"]:
        tell(f"The time ran out with {counted(report['unread'], 'image')} left; fit again to go on.")


@command.command()
@click.argument("words", nargs=-1, required=True)
@top_option
@lang_option
@format_option("table", "json", "csv")
@click.pass_obj
def images(session: Session, /, words: tuple[str, ...], output: str, **options: Any) -> None:
    """List the images that suit a text."""
    answer = session.api.get("/crossmodal/images", q=" ".join(words), **options)
    if not answer["items"]:
        tell("Nothing was found; try words that the texts of items with images use.")
    _print(answer, output)


@command.command()
@click.argument("image", type=FILE, required=False)
@click.option("--item", metavar="ID", help="Take this item's image instead of a file.")
@top_option
@lang_option
@format_option("table", "json", "csv")
@click.pass_obj
def texts(session: Session, /, image: Path | None, item: str | None, output: str, **options: Any) -> None:
    """List the items and chapters whose text suits an image."""
    if item and not image:
        _print(session.api.get(f"/crossmodal/texts/{quote(item, safe='')}", **options), output)
    elif image and not item:
        _print(session.api.post("/crossmodal/texts", _small_copy(image), **options), output)
    else:
        raise InputError("give either an image file or --item")


def _small_copy(path: Path) -> bytes:
    """Decoded here, so that a fault names the file, and a large one need not travel."""
    from linkedtv.crossmodal.descriptor import thumbnail_of

    thumbnail_of(str(path), path.read_bytes()).save(copy := BytesIO(), "PNG")
    return copy.getvalue()


def _print(answer: dict[str, Any], output: str) -> None:
    rows = answer["items"]
    if output == "json":
        print_json(answer)
    elif output == "csv":
        print_csv(("item", "score", "image"), ((row["id"], row["score"], row["image"]) for row in rows))
    else:
        columns = ("score", "id", "title", "topic", "image")
        print_table(columns, ([row[column] for column in columns] for row in rows))
