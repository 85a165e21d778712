"""Building somewhere other than in all of one's homes."""
