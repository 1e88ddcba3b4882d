"""The settings of speech recognition and of reading on-screen text."""

from pydantic import Field

from linkedtv.settings import Section


class MediaSettings(Section):
    speech_model: str = Field(
        "openai/whisper-small", description="The Whisper model: its name on the Hugging Face hub, or a folder"
    )
    media_api_minutes: float = Field(
        10, gt=0, description="The longest recording that the API transcribes or reads text from"
    )
