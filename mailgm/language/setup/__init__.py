"""A game as a GM pastes it into a letter, when it moves in from elsewhere.

    Spring 1904
    FRANCE (Ann Lee, ann@example.net): A Par, F Spa(sc), A Bur
    Supply centres
    France: Home, Spa (4)

`rows` cuts the text into rows. `lists` reads the units and centres in them, and `players` the names and addresses.
`charts` keeps track of the centres, `phases` tells where the game stands, and `report` gathers it all.
The public JSON is read too.
"""

import json
import re

from mailgm.language.positions import read_position
from mailgm.language.setup.players import Player
from mailgm.language.setup.report import ReportReader, Setup
from mailgm.rules.variant import Variant

__all__ = ["Player", "Setup", "read_setup"]


def read_setup(text: str, variant: Variant, seed: str) -> Setup:
    """Read a pasted report. Any units or centres that it gives replace the opening's for all powers."""
    if not text.lstrip().startswith("{"):
        return ReportReader(variant).read(text, seed)
    # A mail program may have wrapped the lines and curled the quotation marks.
    unwrapped = " ".join(text.split())
    try:
        data = json.loads(re.sub(r"[“”]", '"', unwrapped))
    except (ValueError, RecursionError) as error:
        return Setup(problems=[f"That isn't JSON: {error}"])
    try:
        return Setup(read_position(data, variant, seed))
    except ValueError as error:
        return Setup(problems=[str(error)])
