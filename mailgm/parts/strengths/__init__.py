"""Armies of more than single strength."""
