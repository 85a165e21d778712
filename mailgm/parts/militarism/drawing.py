"""Militarism on the map."""
