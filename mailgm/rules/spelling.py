"""When two spellings are the same name."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Strip a name of its case, accents, spaces, punctuation and leading "the"."""
    plain = unicodedata.normalize("NFKD", name).casefold().strip()
    return re.sub(r"^the\s+|[\W_]", "", plain)


def suggestion(wrong: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """Offer the nearest known word in a sentence, or nothing if none is near."""
    spelt = {word.casefold(): word for word in known}
    near = get_close_matches(wrong[:80].casefold(), spelt, n=1, cutoff=likeness)
    if not near:
        return ""
    return f" Did you mean {spelt[near[0]]}?"
