"""The two ways in which a command stops short: it is refused, or it waits for a YES."""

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
