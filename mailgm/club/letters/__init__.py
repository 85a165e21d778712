"""Mail in: storing each letter, reading it, and writing its one answer."""
