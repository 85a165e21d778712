"""The commands of the zine's editors and readers."""
