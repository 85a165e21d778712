"""Armies that turn into fleets, and back."""
