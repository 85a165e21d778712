"""Fleets that carry armies."""
