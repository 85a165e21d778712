"""The lines that the outbox adds to a mail as it composes it.

They are no part of the mail's stored text, by which a quotation of it is recognised. So the reader of letters knows
each by its words. None is longer than a mail program's line, which keeps it from being wrapped, except the link for
orders, which has no space to wrap at.
"""

import re

FOOTER = (
    "Do not forward this mail: its key lets others write as you.",
    "If you already have, reply with the words NEW KEY.",
)
LINK_LABEL = "Start a letter that lists your units"
CUT_SHORT = "This mail is too long to show. All of it is in the attached file."

_SENTENCES = "|".join(re.escape(line) for line in (*FOOTER, LINK_LABEL, CUT_SHORT))
# In turning HTML into text, mail programs put a link's address after its label, and leave a mark for a picture.
_LINK = r"mailto:[^\s?]{1,254}\?subject=[^\s&]{1,400}&(?:amp;)?body=GAME\S*"
_PICTURE = r"cid:picture-\S+|(?:image: )?Picture: \S{1,100}\.png"
_ADDED = re.compile(f"{_SENTENCES}|{_LINK}|{_PICTURE}")
_BRACKETS_AND_EMPHASIS = " <>()[]*_"


def is_added(line: str) -> bool:
    """Say whether a line of a letter is one of these, or what a mail program has made of our link or our pictures."""
    rest, found = _ADDED.subn("", line)
    return found > 0 and not rest.strip(_BRACKETS_AND_EMPHASIS)
