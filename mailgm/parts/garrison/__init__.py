"""A city's garrison."""
