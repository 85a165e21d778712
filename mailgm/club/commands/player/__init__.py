"""The commands of players, and those that anyone may give."""

from mailgm.club.commands.player import dice, help, identity, joining, orders, press, views, votes

__all__ = ["dice", "help", "identity", "joining", "orders", "press", "views", "votes"]
