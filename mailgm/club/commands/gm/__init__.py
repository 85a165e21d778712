"""The commands of a game's GM."""

from mailgm.club.commands.gm import adjudication, by_hand, edits, rollback, seats, time

__all__ = ["adjudication", "by_hand", "edits", "rollback", "seats", "time"]
