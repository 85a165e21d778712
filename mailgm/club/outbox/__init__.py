"""Mail out: storing it, sending it, its reply keys, and what comes back."""

from mailgm.club.outbox.write import Draft, enclose, join_paragraphs, keep, notify, send, send_to_address, tell_gm

__all__ = ["Draft", "enclose", "join_paragraphs", "keep", "notify", "send", "send_to_address", "tell_gm"]
