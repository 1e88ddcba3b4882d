"""The errors that users can cause or mend. Their messages name the place, the cause and the mend."""


class LinkedTVError(Exception):
    """The base of every error whose message is meant for a user."""


class InputError(LinkedTVError):
    """A file or request that cannot be accepted. `index` is the record at fault within a batch."""

    def __init__(self, message: str, *, index: int | None = None) -> None:
        super().__init__(message)
        self.index = index


class TooLargeError(InputError):
    """Input past a documented limit."""


class NotFoundError(InputError):
    """An id that names nothing."""


class ConflictError(InputError):
    """A change that contradicts what is stored."""


class ForbiddenError(InputError):
    """The caller's role, or the viewer's consent, does not allow this."""


class UnauthorizedError(LinkedTVError):
    """The caller is unknown."""


class UnavailableError(LinkedTVError):
    """A disk, a service or an optional package that the job needs is missing or failing."""


class TooFastError(LinkedTVError):
    """More requests than a documented rate allows."""

    def __init__(self, what: str, seconds: int) -> None:
        super().__init__(f"too many {what}; try again in {seconds} s")
        self.seconds = seconds
