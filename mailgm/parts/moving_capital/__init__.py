"""A capital that moves when it is lost."""
