"""Homes that are dealt or declared, and the builds that open such a game."""
