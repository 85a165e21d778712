"""The files that a new variant starts with."""

from mailgm.kit.writing import as_toml
from mailgm.rules.variant import Variant
from mailgm.variant_library import BOARD_FILE, RULES_SHEET_FILE, VARIANT_FILE

_EXAMPLE_EDITS = """
# Say only what differs from the base. Take the # off an example to use it.

# What isn't inherited. A new province needs a new drawing, or none.
# remove = ["drawing", "powers.ITALY", "provinces.TUS"]

# [powers.FRANCE]
# units = ["F BRE", "F MAR", "A PAR"]

# Each border is opened or closed from both sides.
# [borders]
# army = ["LON-PIC"]
# no_fleet = ["CLY-NWG"]

# Parts replace all of the base's, so name its victory again.
# [[parts]]
# use = "centre-victory"
# [[parts]]
# use = "build-anywhere"
"""

_SMALL_GAME = """
[[parts]]
use = "centre-victory"
centers = "majority"

[powers.EAST]
adjective = "Eastern"
homes = ["EST"]
units = ["A EST"]

[powers.WEST]
adjective = "Western"
homes = ["WST"]
units = ["F WST"]
"""

_SMALL_BOARD = """\
# A border need be listed from one side only. The kinds of the two provinces say which units can cross it.
[provinces]
BAY = { name = "The Bay", kind = "sea", neighbours = ["EST", "WST"] }
EST = { name = "Eastport", kind = "coast", center = true }
MID = { name = "Midland", kind = "land", center = true, neighbours = ["EST", "WST"] }
WST = { name = "Westport", kind = "coast", center = true }
"""


def starting_files(name: str, base: str | None, regular: Variant) -> dict[str, str]:
    """Make the text of a new variant's files, by name.

    They are edits to `base`, or with no base a whole small game that has the regular one's calendar.
    """
    heading = {"name": name, "designer": "", "summary": "A new variant."}
    rules_sheet = f"# {name}\n\nSay here how the game differs from regular Diplomacy. Players get this sheet.\n"
    if base:
        return {
            VARIANT_FILE: as_toml({"based_on": base} | heading) + _EXAMPLE_EDITS,
            RULES_SHEET_FILE: rules_sheet,
        }
    return {
        VARIANT_FILE: as_toml(heading | {"calendar": regular.data["calendar"]}) + _SMALL_GAME,
        BOARD_FILE: _SMALL_BOARD,
        RULES_SHEET_FILE: rules_sheet,
    }
