"""Whether a letter's new text says YES, and nothing else that matters."""

import re
from collections.abc import Callable
from itertools import takewhile

from mailgm.club.commands.player import identity
from mailgm.club.commands.script import Script, commands_in, lines_in

_YES = re.compile(r"""[*_"“'‘]*yes(?:[\s,.!]+(?:please|thanks|thank you))*[*_"”'’\s,.!]*""", re.I)
_DOUBT = re.compile(
    r"\b(?:no|not|never|but|except|unless|cancel|stop|wait|ignore|forged?|forgery|mistake|wrong|someone)\b|n['’]t\b|\?",
    re.I,
)
_SMALL_PRINT = re.compile(
    r"confidential|intended (?:recipient|solely|only)|disclaimer|before printing|for viruses|virus-free", re.I
)
_BANNER = re.compile(
    r"\W*(?:caution|warning|external)\b.{0,80}\b(?:outside|external|links)\b|you don.t often get", re.I
)
_MOST_OTHER_LINES = 12
_LONGEST_YES = 200


def says_yes(script: Script, is_instruction: Callable[[str], bool]) -> bool:
    """Say whether the letter is a plain YES, with no doubt, order or other command beside it.

    A greeting, a thank-you, a name, a mail server's warning and an employer's small print may stand round it.
    """
    specs = [item.spec for item in commands_in(script.items)]
    if not all(spec.allowed_with_yes for spec in specs):
        return False
    lines = [line for line in lines_in(script.items) if line and not _BANNER.match(line)]
    own_lines = list(takewhile(lambda line: not _SMALL_PRINT.search(line), lines))
    other_lines = [line for line in own_lines if not _YES.fullmatch(line[:_LONGEST_YES])]
    has_yes = identity.yes in specs or len(other_lines) < len(own_lines)
    if not has_yes or len(other_lines) > _MOST_OTHER_LINES:
        return False
    if any(has_doubt(line) for line in other_lines):
        return False
    return not any(is_instruction(line) for line in lines)


def has_doubt(text: str) -> bool:
    """Say whether words beside a YES may take it back or qualify it."""
    return _DOUBT.search(text) is not None
