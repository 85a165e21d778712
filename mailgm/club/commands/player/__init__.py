"""The commands of players, and those that anyone may give."""
