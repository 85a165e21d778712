"""The commands of the zine's editors and readers."""

from mailgm.club.commands.zine import accounts, editor, readers

__all__ = ["accounts", "editor", "readers"]
