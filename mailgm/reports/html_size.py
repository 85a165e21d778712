"""How much HTML a mail may have. Gmail shows only the first 102 kB of it, counted as it is sent."""

import quopri

MOST_BYTES = 92_000
"""This leaves room for the frame, the reader's own footer, and the note on what is left out."""


def size_as_sent(html: str) -> int:
    """Count the bytes in quoted-printable with CRLF line ends, which is the longest that the HTML can become."""
    encoded = quopri.encodestring(html.encode(errors="replace"))
    return len(encoded) + encoded.count(b"\n")
