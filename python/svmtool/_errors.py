"""What the package raises and warns of. binding/errors.cpp turns the library's exceptions into these."""


class Error(ValueError):
    """Bad data, or a file that cannot be read or written. The first line names the cause, and others give advice."""


class UsageError(Error):
    """Settings that are wrong whatever the data."""


class DataWarning(UserWarning):
    """Something to know about the data or the model, though the work went on."""
