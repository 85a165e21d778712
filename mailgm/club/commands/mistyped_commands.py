"""Lines that aren't commands but were surely meant as one: njudge's that we lack, and ours mistyped."""

import re
from difflib import get_close_matches

from mailgm.club.commands.spec import CommandSpec
from mailgm.club.commands.table import COMMANDS
from mailgm.language.commands import first_word, verbs

NJUDGE_COMMANDS = {
    "REGISTER": "There is no need to register. SET NAME gives your name, and JOIN enters a game.",
    "IAMALSO": "Use SET ADDRESS to move to another address.",
    "WHOIS": "Use STATUS to see who plays in a game.",
    "WHOGAME": "Use STATUS to see who plays in a game.",
    "GET": "Use HELP for the commands, and RULES for a variant's rules.",
    "VERSION": "This judge is mailgm, not njudge. Use HELP for its commands.",
    "DIARY": "There is no diary. Use PRESS for the next results, or STATEMENT at the end of the game.",
    "PREDICT": "A GM uses PREVIEW, and a player TRY.",
    "FORCE": "Use START to begin a game, and PROCESS to run a phase.",
    "UNSTART": "Use ROLLBACK to go back, or TERMINATE to end the game.",
    "DEMOTE": "Use PROMOTE with another address to change the guest GM.",
    "REPLY-TO": "Answers go to the address on record. Use SET ADDRESS to change it.",
    "RESET": "Use CLEAR ALL to drop your orders, or ROLLBACK as the GM.",
    "ADJUST": "There are no dedication points. RATINGS shows the zine's ratings.",
    "GETDEDICATION": "There are no dedication points. RATINGS shows the zine's ratings.",
    "RECORD": "Use RATINGS for the players' records, and SUMMARY for a game's.",
    "SETUP": "A GM uses POSITION ... END before the start, or PLACE, DELETE and OWNER.",
}
_NO_CHAT = re.compile(
    r"(register|iamalso|whois|whogame|unstart|getdedication)( \S+){0,2}|version|predict|force begin"
    r"|diary (record|list|read|delete)( \d+)?|get (guide|info|index|package|flist|syntax|rules|press|\w+\.\w+)"
)
"""njudge's commands that can't be anything else, in whatever case."""
_CHAT_OR_ORDER_WORDS = {
    *("HOLD", "MOVE", "FLEET", "BUILD", "REMOVE", "RETREAT", "WAIVE", "PHASE", "ELSE", "ENDIF", "PERMIT"),
    *("ORDERS", "PLEASE", "THANKS", "NEW", "YES", "END", "SIGN", "ROLL", "NAME", "HOUSE"),
    *("MOVES", "MOVED", "DEADLINE"),
}
"""Capitals that may begin an order or chat, however like a command they look."""
_FORMS_SHOWN = 3


def advice(line: str) -> str | None:
    """Say how to write the command that this line was meant to be. Returns None if it may be an order or chat."""
    word = first_word(line)
    if not _meant_as_command(line, word):
        return None
    length = len(line.split())
    with_set = COMMANDS.get(f"set_{word.lower()}")
    if with_set and with_set.typed_without_set and length <= 4:
        return f"Write it like this: {with_set.usage}"
    if word in verbs():
        return _right_forms(line, word)
    if word in NJUDGE_COMMANDS:
        return NJUDGE_COMMANDS[word]
    if len(word) < 5 or length > 3:
        return None
    near = get_close_matches(word, verbs(), n=1, cutoff=0.8)
    if not near:
        return None
    return f"There is no such command. Did you mean {near[0]}?"


def _meant_as_command(line: str, word: str) -> bool:
    """Say whether the line looks like a command. As a rule its first word must be in capitals, or it may be chat."""
    if len(word) < 3 or word in _CHAT_OR_ORDER_WORDS or line.rstrip().endswith(("?", "!")):
        return False
    if line.lstrip().startswith(word):
        return True
    return _NO_CHAT.fullmatch(" ".join(line.lower().split())) is not None


def _right_forms(line: str, verb: str) -> str | None:
    """Show the usage of the commands that begin as this line does."""
    never_chat = any(spec.never_chat for spec in _beginning_with([verb]))
    may_be_shouting = line.isupper() and len(line.split()) > 1
    if may_be_shouting and not never_chat:
        return None
    start = line.upper().split()[:2] if verb == "SET" else [verb]
    forms = [spec.usage for spec in _beginning_with(start)]
    if not forms:
        return None
    return f"Write it like this: {' or '.join(forms[:_FORMS_SHOWN])}"


def _beginning_with(words: list[str]) -> list[CommandSpec]:
    return [spec for spec in COMMANDS.values() if spec.usage.split()[: len(words)] == words]
