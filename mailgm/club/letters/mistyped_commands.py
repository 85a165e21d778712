"""Lines that aren't commands but were surely meant as one: njudge's that we lack, and ours mistyped."""

import re
from difflib import get_close_matches

from mailgm.club.commands import table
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
    "PROXY": "There are no proxies. Each power orders its own units.",
}
_WITHOUT_SET = {"DRAW", "NODRAW", "CONCEDE", "NOWAIT", "PREFERENCE", "TIMEZONE", "ABSENCE"}
_NO_CHAT = re.compile(
    r"(register|iamalso|whois|whogame|unstart|getdedication)( \S+){0,2}|version|predict|force begin"
    r"|diary (record|list|read|delete)( \d+)?|get (guide|info|index|package|flist|syntax|rules|press|\w+\.\w+)"
)
"""njudge's commands that can't be anything else, in whatever case."""
_NEVER_SHOUTED = {"SEAT", "OVERRIDE", "ROLLBACK", "VOTE", "APPROVE", "PROMOTE", "CREATE", "SET", "EXTEND", "BROADCAST"}
_NEVER_SHOUTED |= {"RULING", "COMMENT", "RESIGN", "PREVIEW", "TERMINATE"}
"""A line in capitals that begins with one of these is still no chat."""
_FOR_ORDERS = {"HOLD", "MOVE", "FLEET", "BUILD", "REMOVE", "RETREAT", "WAIVE", "PHASE", "ELSE", "ENDIF", "PERMIT"}
_FOR_ORDERS |= {"ORDERS", "PLEASE", "THANKS", "NEW", "YES", "END", "SIGN", "ROLL", "NAME", "HOUSE"}
"""Capitals that may begin an order or chat, however like a command they look."""


def advice(line: str) -> str | None:
    """Only a first word in capitals counts, since a line in ordinary case may be chat."""
    word = first_word(line)
    if re.match(r"\s*press to \w+: ", line, re.IGNORECASE):
        return "It was not sent. Put the text on the lines below PRESS TO and the power, and then a line ENDPRESS."
    if len(word) < 3 or word in _FOR_ORDERS or line.rstrip().endswith(("?", "!")):
        return None
    if not (line.lstrip().startswith(word) or _NO_CHAT.fullmatch(" ".join(line.lower().split()))):
        return None
    if word in _WITHOUT_SET and len(line.split()) <= 4:
        return f"Write it like this: {table.units()[f'set_{word.lower()}'].usage}"
    if word in verbs():
        start = line.upper().split()[:2] if word == "SET" else [word]
        forms = [unit.usage for unit in table.units().values() if unit.usage.split()[: len(start)] == start]
        shouting = line.isupper() and len(line.split()) > 1 and word not in _NEVER_SHOUTED
        return f"Write it like this: {' or '.join(forms[:3])}" if forms and not shouting else None
    if hint := NJUDGE_COMMANDS.get(word):
        return hint
    near = get_close_matches(word, verbs(), n=1, cutoff=0.8) if len(word) >= 5 and len(line.split()) <= 3 else []
    return f"There is no such command. Did you mean {near[0]}?" if near else None
