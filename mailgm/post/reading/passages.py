"""What the reader of a body is told about the judge's language, and what it hands back."""

from collections.abc import Callable
from dataclasses import dataclass


class Unreadable(Exception):
    """The letter is past a limit. The message is written for its sender."""


@dataclass(frozen=True)
class Vocabulary:
    """What the judge knows that helps to tell new text from quoted text.

    A block is text that is kept exactly as written, such as press. An instruction is an order or a command.
    """

    opens_block: Callable[[str], bool]
    closes_block: Callable[[str], bool]
    is_instruction: Callable[[str], bool]
    judge: str
    """The judge's own address."""
    answered: str | None = None
    """The text of the judge's mail that the letter replies to."""
    adopts_quotation: Callable[[str], bool] | None = None
    """Whether a new line may make quoted orders the sender's own, as "Please use those" does."""


@dataclass(frozen=True)
class PartText:
    """The lines of one MIME part, as its reader would see them."""

    lines: list[str]
    hard_wrapped: bool = False
    """Whether the sender's program may have broken long lines, so that the end of a quoted one lost its mark."""
    perhaps_indented: frozenset[int] = frozenset()
    """The numbers of the lines that are marked as quoted, but that the sender may only have indented."""
    recoloured: frozenset[int] = frozenset()
    """The numbers of the quoted lines that change colour part way, as they do where an answer is typed into them."""


@dataclass(frozen=True)
class Passage:
    """A newly written line, with the exact text of the block that it opens, if it opens one."""

    line: str
    block: str | None = None
    closed: bool = True
    offered: bool = False
    """Whether the line is only the judge's guess at a command, which the sender is to be asked about."""
    is_heading: bool = False
    """Whether the line only heads the orders below it, although it reads as a command."""


@dataclass(frozen=True)
class Body:
    """The new text, and sentences for the receipt about what was passed over. They never echo the letter."""

    passages: tuple[Passage, ...]
    notes: tuple[str, ...] = ()
    doubtful: tuple[str, ...] = ()
    """Instructions that were passed over, but that the sender may have typed. They can be offered, never obeyed."""
