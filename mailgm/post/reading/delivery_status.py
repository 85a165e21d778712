"""The fields in which a delivery report tells a program what became of each recipient's mail (RFC 3464, RFC 6533)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mailgm.post.reading.address_fields import addresses

_FIELD = re.compile(r"(original-recipient|final-recipient|action|status) ?:(.{0,1000})", re.I)
_FOLD = re.compile(r"\r?\n[ \t]+(?=\S)")
_ESCAPED_CHARACTER = re.compile(r"\\x\{(10[0-9a-f]{4}|[0-9a-f]{2,5})\}", re.I)


@dataclass(frozen=True)
class RecipientStatus:
    """What a report says of one recipient. `recipient` is None if it gives no address that can be read."""

    recipient: str | None
    action: str
    code: str

    @property
    def has_failed(self) -> bool:
        """Whether the server has given up. It may do so after days of passing trouble, whose codes begin with 4."""
        if self.action:
            return self.action.startswith(("fail", "error", "expired"))
        return self.code.startswith("5")

    @property
    def is_delayed(self) -> bool:
        """Whether the server is still trying."""
        if self.action:
            return self.action.startswith("delay")
        return self.code.startswith("4")


def read_statuses(text: str) -> list[RecipientStatus]:
    """List what the fields in this text say of each recipient."""
    statuses = []
    for group in _groups_of_fields(text):
        action = group.get("action", "").lower()
        # The original recipient is the address that we wrote to. The final one is where it may have been forwarded.
        recipient = _address(group.get("original-recipient", "")) or _address(group.get("final-recipient", ""))
        if action or (recipient and "status" in group):
            statuses.append(RecipientStatus(recipient, action, group.get("status", "")))
    return statuses


def _groups_of_fields(text: str) -> Iterator[dict[str, str]]:
    """Yield each recipient's fields. A blank line should end a group, but some servers just begin the next."""
    group: dict[str, str] = {}
    for line in _FOLD.sub(" ", text).splitlines():
        field = _FIELD.match(line)
        if not line.strip() or (field and field[1].lower() in group):
            yield group
            group = {}
        if field:
            group[field[1].lower()] = field[2].strip()
    yield group


def _address(value: str) -> str | None:
    """Read a value such as `rfc822; ann@example.org`, or `utf-8; zo\\x{EB}@example.org`."""
    _address_type, _, written = value.rpartition(";")
    unescaped = _ESCAPED_CHARACTER.sub(lambda escape: chr(int(escape[1], 16)), written)
    return next(iter(addresses([unescaped.strip()])), None)
