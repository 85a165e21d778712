"""The rules for dealt and declared homes."""
