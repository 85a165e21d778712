"""A game's turns: when one is due, committing it, and moving a game in or out."""
