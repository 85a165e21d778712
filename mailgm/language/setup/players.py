"""Reading who plays each power in a pasted report, and who played it before."""

import re
from dataclasses import dataclass

from mailgm.language.commands import read_address
from mailgm.language.setup.rows import ADDRESS

STANDBY = re.compile(r"(?i)\bstand-?bys?\b.*")
"""Matches all that is said of a standby, who is not to be seated."""

_NOT_A_NAME = re.compile(r"(?i)nmr|cd|(?:in )?(?:civil disorder|anarchy)|out|vacant")
_BETWEEN_NAMES = re.compile(r"(?:[,;]| then )(?![^()]*\))")


@dataclass(frozen=True)
class Player:
    """Names who plays a power. A report may give a name with no address."""

    name: str = ""
    address: str = ""


def read_player(text: str, known: Player) -> Player:
    """Add the name and the address in the text to what is known of a power's player. Raises ValueError."""
    addresses = {read_address(address) for address in ADDRESS.findall(text)}
    if known.address:
        addresses.add(known.address)
    if len(addresses) > 1:
        raise ValueError("This power has two addresses.")
    return Player(_name_in(text) or known.name, min(addresses, default=""))


def read_earlier_players(text: str) -> tuple[str, ...]:
    """Read a list of names. Each keeps any remark in brackets, such as "(1901, dropped)"."""
    items = _BETWEEN_NAMES.split(ADDRESS.sub("", text))
    names = [_plain_name(item) for item in items]
    return tuple(name for name in names if name)


def _name_in(text: str) -> str:
    words = re.sub(r"[()]", " ", ADDRESS.sub("", text))
    # A postal address may follow the name.
    before_comma, _, _ = words.strip(" ,").partition(",")
    name = _plain_name(before_comma)
    if _NOT_A_NAME.fullmatch(name):
        return ""
    return name


def _plain_name(text: str) -> str:
    words = re.sub(r"[<>\[\]\"]", " ", text).split()
    return " ".join(words).strip(" ,;:-–—")
