"""Provinces that freeze for part of the year."""
