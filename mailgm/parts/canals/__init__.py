"""Canals that a GM may open before the game starts."""
