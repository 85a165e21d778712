"""Finding the addresses in a From, To or Cc field."""

import email.utils
import re
from dataclasses import dataclass

from mailgm.addresses import plain_address
from mailgm.post.reading.comments import split_comments

_NAME_AND_ADDRESS = re.compile(r"([^@<]*)<([^<>]*)>")
# Newer Pythons drop a whole field for a slip such as `Lee, Ann <ann@example.org>`, unless they are asked not to.
_LENIENT = {"strict": False} if getattr(email.utils, "supports_strict_parsing", False) else {}


@dataclass(frozen=True)
class NamedAddress:
    """An address with the name that was written beside it. `address` is None if it is malformed."""

    name: str
    address: str | None


MALFORMED = NamedAddress("", None)


def named_addresses(value: str) -> list[NamedAddress]:
    """List each different attempt at an address in a field."""
    if split_comments(value) is None:
        return [_only_address(value)]
    try:
        pairs = email.utils.getaddresses([value], **_LENIENT)
    except RecursionError:  # The library recurses once for each nested comment or group.
        return [MALFORMED]
    if len(pairs) > 1 and _NAME_AND_ADDRESS.fullmatch(value):
        # The library has split the name at a comma or a bracket that should have been in quotation marks.
        return [_only_address(value)]

    found: dict[str | None, NamedAddress] = {}
    for name, address in pairs:
        if "@" not in address:
            continue
        # The library joins up words that have spaces between them, which could make an address that nobody wrote.
        named = _checked(name, address) if address in value else MALFORMED
        found[named.address] = named
    return list(found.values())


def addresses(values: list[str]) -> list[str]:
    """List the well-formed addresses in these fields."""
    found = []
    for value in values:
        found += [named.address for named in named_addresses(value) if named.address]
    return found


def _only_address(value: str) -> NamedAddress:
    """Read a field whose name is badly punctuated. That does no harm where only one address can be meant."""
    match = _NAME_AND_ADDRESS.fullmatch(value)
    if match is None:
        return MALFORMED
    return _checked(match[1], match[2].strip())


def _checked(name: str, address: str) -> NamedAddress:
    if address.startswith("'") and address.endswith("'"):
        address = address[1:-1]  # Outlook repeats the address as the name, in single quotation marks.
    spelling = plain_address(address)
    # Two people's addresses could become the same one if a byte of each failed to decode.
    if spelling is None or "\ufffd" in spelling:
        return MALFORMED
    return NamedAddress(name, spelling)
