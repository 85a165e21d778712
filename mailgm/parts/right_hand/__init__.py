"""Retreats that are made whether or not they are ordered."""
