"""linkedtv ocr"""

from typing import Any

import click

from linkedtv.cli.media import media_options, read_media
from linkedtv.cli.session import Session


@click.command("ocr")
@media_options
@click.option(
    "--every",
    default=1.0,
    show_default=True,
    type=click.FloatRange(0.1, 600),
    help="Seconds from one frame that is read to the next.",
)
@click.pass_obj
def command(session: Session, /, every: float, **options: Any) -> None:
    """Turn on-screen text into WebVTT, or into a programme. Needs the extra `ocr`."""
    from linkedtv.media.screen_text import ScreenReader

    read_media(session, lambda recording: ScreenReader().read(recording, every, options["lang"]), **options)
