"""Neutral units that stand fast."""
