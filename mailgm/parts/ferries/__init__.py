"""Convoys that cross one sea only."""
