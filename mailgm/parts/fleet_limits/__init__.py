"""Limits on building fleets, and on convoys."""
