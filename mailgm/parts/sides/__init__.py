"""Sides, in which one person plays several powers."""
