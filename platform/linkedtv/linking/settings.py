"""What an operator may choose about the built-in linker."""

from pydantic import Field

from linkedtv.settings import Section


class LinkingSettings(Section):
    guess_names: bool = Field(
        True,
        description="Give people, firms and bodies that the knowledge base lacks the IRI that their name suggests",
    )
