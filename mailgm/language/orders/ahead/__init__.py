"""Reading orders that are sent ahead, in the words of postal players.

The plain grammar takes each statement alone. "If it gets kicked out, Rome, failing that Tuscany" makes sense only after
the order before it, so the lines that the plain grammar leaves in doubt are read again here, in the letter's order.

1. `pieces` lists what the words from some point of a sentence can be, by the plain grammar and those of grammar/plans/.
2. `cover` finds a row of pieces that accounts for every word. If there is none, the plain reading stands.
3. `pronouns` and `lists` fill in what was left unsaid, and `turning` puts each IF before the orders that it governs.

`reread` runs these. What comes out are the statements that the same orders would make if they were written in full.
"""
