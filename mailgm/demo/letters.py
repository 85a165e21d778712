"""What the demo's players write.

The orders are as Thangorodrim printed them in 1969, typos and all. The press is ours.
"""

ORDERS = {
    "Arnor": "DA Imladris (S) SA Shire-Forochel, SA Shire-Forochel, SA Amon Sul-Brandywine.",
    "Gondor": "DA Minas Tirith-Poros, SA Lebennin-Anorien, SA Dol Amroth-Lebennin.",
    "Mordor": (
        "TA Barad-Dur-Udun, DA Udun-Dead Marshes, DA Minas Morgul-Henneth Annun, DA Isengrad-West Emmet, "
        "DA Moria-Gladden, SA Angmar-Grey Mountains, SA Dol Guldur-Wilderlands."
    ),
    "Rhovanion": "DA Northern Wilderlands-Dol Guldur, SA Wilderlands-Brown Lands, SA Esgaroth-Grey Mountains.",
    "Rohan": "DA Fangorn-Isengard, SA Edoras (S) DA Fangorn-Isengard, SA Eastfold (S) DA Fangorn-Isengard.",
}

EDITORIAL = """\
This first issue replays the opening turn of a game that Thangorodrim printed in August 1969. The orders are the
players' own. The board is a reconstruction, and the press is new."""

PRESS = {
    "Arnor": "THE SHIRE: The militia has marched north, and has already sent back for more sandwiches.",
    "Mordor": (
        "BARAD-DUR: The Tower wishes it known that the seven armies now leaving in seven\n"
        "directions are on a walking holiday. Lost property of any kind, however small and\n"
        "round, should be handed to the nearest of them."
    ),
    "Rohan": "EDORAS: The Riders of the Eastfold report that Isengard is farther off than it looks on the map.",
}
