"""The database: its tables and its transactions."""

# Tables refer to each other by name, so none can be used until all are defined.
from mailgm.store import accounts, games, listening, log, mail, offers, people, remarks, zine

__all__ = ["accounts", "games", "listening", "log", "mail", "offers", "people", "remarks", "zine"]
