"""linkedtv transcribe"""

from typing import TYPE_CHECKING, Any

import click

from linkedtv.cli.media import media_options, read_media
from linkedtv.cli.session import Session

if TYPE_CHECKING:
    from linkedtv.media.decoding import Recording
    from linkedtv.media.timed_text import TimedText


@click.command("transcribe")
@media_options
@click.option("--model", help="A Whisper model's name on the hub, or its folder; otherwise `speech_model`.")
@click.pass_obj
def command(session: Session, /, model: str | None, **options: Any) -> None:
    """Turn speech into WebVTT, or into a programme. Needs the extra `speech`."""
    from linkedtv.media.decoding import check_recording
    from linkedtv.media.settings import MediaSettings
    from linkedtv.media.speech import Transcriber

    def read(recording: Recording) -> TimedText:
        check_recording(recording, "speech")
        name = model or MediaSettings.load(session.folder).speech_model
        session.folder.create()
        return Transcriber(name, session.folder.cache).transcribe(recording, options["lang"])

    read_media(session, read, **options)
