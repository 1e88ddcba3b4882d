"""The tracker's errors. Their messages name the cause and the mend."""

from pydantic import ValidationError


class TrackerError(Exception):
    """The base of every error whose message is meant for a user."""


class OutageError(TrackerError):
    """The server cannot be reached, or cannot answer for now."""


class RefusedError(TrackerError):
    """The server understood a request and turned it down."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def missing_extra(extra: str, cause: object) -> TrackerError:
    return TrackerError(
        f"This needs the '{extra}' extra ({cause}). In a linkedtv checkout, run: "
        f'pip install "./tracker_bridge[{extra}]"'
    )


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ")
