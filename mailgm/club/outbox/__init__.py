"""Mail out: storing it, sending it, its reply keys, and what comes back."""

from mailgm.club.outbox.blame import HELD_UP_BY_US, is_held_up_by_us
from mailgm.club.outbox.write import Draft, enclose, join_paragraphs, keep, notify, send, send_to_address, tell_gm

__all__ = [
    "HELD_UP_BY_US",
    "Draft",
    "enclose",
    "is_held_up_by_us",
    "join_paragraphs",
    "keep",
    "notify",
    "send",
    "send_to_address",
    "tell_gm",
]
