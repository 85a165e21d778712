"""A draw when the centres stop changing hands."""
