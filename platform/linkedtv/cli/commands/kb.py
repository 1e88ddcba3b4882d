"""linkedtv kb"""

from linkedtv.cli.kb import kb as command

__all__ = ["command"]
