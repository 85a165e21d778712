"""Reading incoming mail: who sent it, and what they newly wrote.

`headers` reads the header. `body` reads the text: `mime` parses the letter, `choosing` picks the parts to read,
`html` and `flowed` turn each into lines, and `new_text` drops the quotations and signatures among them.
"""

from mailgm.post.reading.body import read_all_text, read_body, too_large
from mailgm.post.reading.bounce_reasons import BounceReason, read_bounce_reason
from mailgm.post.reading.bounces import Bounce, read_bounce
from mailgm.post.reading.fields import split_header
from mailgm.post.reading.headers import Heading, read_heading
from mailgm.post.reading.passages import Body, Passage, Unreadable, Vocabulary
from mailgm.post.reading.reactions import is_reaction

__all__ = [
    "Body",
    "Bounce",
    "BounceReason",
    "Heading",
    "Passage",
    "Unreadable",
    "Vocabulary",
    "is_reaction",
    "read_all_text",
    "read_body",
    "read_bounce",
    "read_bounce_reason",
    "read_heading",
    "split_header",
    "too_large",
]
