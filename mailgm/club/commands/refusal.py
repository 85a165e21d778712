"""The ways in which a command stops short: it is refused, it waits for a YES, or it needs another's consent."""

from collections.abc import Iterator
from contextlib import contextmanager


class RefusalError(Exception):
    """The command can't be obeyed. It must be raised before anything has been changed."""

    def __init__(self, why: str, quote: str | None = None) -> None:
        super().__init__(why)
        self.quote = quote
        """What the receipt shows in place of the command's line, when that line may hold a secret."""


class NeedsYesError(Exception):
    """The rest of the letter waits for the sender's YES. It must be raised before anything has been changed."""


class NeedsConsentError(Exception):
    """Only the guest GM can allow this, and is to be asked. It must be raised before anything has been changed."""

    def __init__(self, command_line: str, what: str) -> None:
        super().__init__(what)
        self.command_line = command_line
        """The command that the guest's YES would give."""
        self.what = what
        """What it would do, in words to follow "asks to"."""


@contextmanager
def refusing_bad_values() -> Iterator[None]:
    """Turn a ValueError into a refusal. The readers in `language` raise it with a message meant for the sender."""
    try:
        yield
    except ValueError as error:
        raise RefusalError(str(error)) from None


def require_text(text: str) -> None:
    """Refuse a block that has no words in it."""
    if not text.strip():
        raise RefusalError("It is empty.")
