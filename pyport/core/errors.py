"""The one error that is meant for users."""


class PyportError(ValueError):
    """The job cannot be done. The message says why, and what to do next."""
