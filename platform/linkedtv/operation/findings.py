"""What a check of `linkedtv doctor` has to say."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "absent", "warning", "fault"]
    """`absent` is for what is optional. Only a fault makes the command fail."""
    subject: str
    state: str
    mend: str = ""

    def __str__(self) -> str:
        return f"{self.state}; {self.mend}" if self.mend else self.state
