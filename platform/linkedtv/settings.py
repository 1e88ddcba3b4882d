"""Settings: `linkedtv.toml` in the data folder, overridden by LINKEDTV_* variables.

Each area declares the settings that it reads as a subclass of `Section`, beside its code.
"""

import tomllib
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from linkedtv.errors import InputError
from linkedtv.folder import DataFolder
from linkedtv.records import describe_fault


class Section(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LINKEDTV_", extra="ignore", frozen=True)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        *_: Any,
        **__: Any,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @classmethod
    def load(cls, folder: DataFolder) -> Self:
        try:
            return cls(
                **tomllib.loads(folder.settings.read_text("utf-8-sig") if folder.settings.exists() else "")
            )
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{folder.settings}: {error}") from error
        except ValidationError as error:
            raise InputError(
                f"setting {describe_fault(error)}; see {folder.settings} and LINKEDTV_*"
            ) from error


class EngineSettings(Section):
    base: Annotated[str, StringConstraints(pattern=r'^https?://[^\s<>"{}|^`\\#?]+/$')] | None = Field(
        None, description="The start of all IRIs that a new data folder mints"
    )
    interest_rules: Literal["default", "paper"] = Field("default", description="The interest table in force")
    interest_window: bool = Field(False, description="Average each fragment's interest with its neighbours'")
    spacy_pipeline: str | None = Field(
        None, description="A spaCy pipeline, by name or folder, for the linker"
    )
