"""The commands of a game's GM."""
