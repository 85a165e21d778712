"""Mail in: storing each letter, reading it, and writing its one answer.

`receive` stores a letter, `queue` takes the stored letters in order, and `handle` sees one through to its answer.
"""
