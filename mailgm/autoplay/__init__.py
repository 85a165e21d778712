"""The automatic player, whose one entry is `suggest`.

It looks one season ahead. `travel` works out how strongly the centres draw each kind of unit to each place, and `odds`
guesses what the other powers will do. `outlook` turns those into the worth of a move or a hold. `manoeuvres` lists
what small teams of units could do, and `selection` picks the set of them that gains most. A resolver or a part that
needs special play has a `Tactics` in its own folder.
"""

from mailgm.autoplay.player import suggest

__all__ = ["suggest"]
