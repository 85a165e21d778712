"""Whether a letter's new text says YES, and nothing else that matters."""

import re
from collections.abc import Callable
from itertools import takewhile

from mailgm.club.commands.script import CommandItem, LinesItem, Script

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


def says_yes(script: Script, is_instruction: Callable[[str], bool]) -> bool:
    """A greeting, a thank-you, a name, a mail server's warning and an employer's small print may stand round it."""
    said = [item.command.name for item in script.items if isinstance(item, CommandItem)]
    lines = [line for item in script.items if isinstance(item, LinesItem) for line in item.lines]
    lines = [line for line in lines if line and not _BANNER.match(line)]
    own = list(takewhile(lambda line: not _SMALL_PRINT.search(line), lines))
    rest = [line for line in own if not _YES.fullmatch(line[:200])]
    if set(said) - {"yes", "password"} or ("yes" not in said and rest == own) or len(rest) > _MOST_OTHER_LINES:
        return False
    return not any(map(_DOUBT.search, rest)) and not any(map(is_instruction, lines))
