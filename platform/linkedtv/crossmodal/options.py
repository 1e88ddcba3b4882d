"""What a fit and a search in the joint space can be asked for."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import Field

from linkedtv.content.model import Language
from linkedtv.errors import InputError
from linkedtv.records import Record


class FitOptions(Record):
    method: Literal["semantic", "cca", "kernel-cca", "centroids"] = "semantic"
    images: str | None = Field(None, description="The server's folder for images that are given as paths")
    pairs: int = Field(3000, ge=10, le=8000, description="The most pairs of image and text to learn from")
    minutes: float = Field(30, gt=0, description="The longest time to spend on reading new images")
    reread: bool = Field(False, description="Read all images again, also those that are known")

    def checked_folder(self) -> Path | None:
        if self.images is None:
            return None
        with suppress(OSError):
            if (folder := Path(self.images)).is_absolute() and folder.is_dir():
                return folder
        raise InputError(f"{self.images[:200]!r} is not a folder on the server; give its full path")


class MatchOptions(Record):
    top: int = Field(10, ge=1, le=200)
    lang: Language = Field("en", description="The language of labels")


class WordOptions(MatchOptions):
    q: str = Field(min_length=1, max_length=2000, description="A few words, or a whole passage")
