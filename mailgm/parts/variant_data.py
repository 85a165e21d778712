"""What a part can learn of the rest of its variant while that is being built, before the other parts and the powers."""

from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


def parts_used(variant: Variant) -> list[str]:
    """List the names of the parts that the data uses. A row that names none is refused in its own turn."""
    names = [row.data.get("use") for row in Table(variant.data).rows("parts")]
    return [name for name in names if isinstance(name, str)]


def seats(variant: Variant) -> dict[str, Table]:
    """Give the entry of each power that is played, by its code."""
    powers = Table(variant.data).table("powers").tables()
    return {code: entry for code, entry in powers if entry.get("played", bool, True)}
