"""Waters that are in the game only if the GM opens the canals."""

from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_province
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class OptionalCanals(Part):
    """Makes the `seas` impassable unless `canals` is on."""

    name = "optional-canals"
    options = ("canals",)

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.are_open = settings.get("canals", bool, False)
        self.seas = frozenset(settings.texts("seas"))
        if not self.seas:
            raise settings.error("seas", 'must list the seas that the canals lead to, as in seas = ["PAC"]')
        for code in sorted(self.seas):
            known_province(variant, settings, "seas", code)
            if code not in variant.board.seas or code in variant.board.centers:
                raise settings.error("seas", f"{code} must be a sea, and no supply centre")

    def closed_provinces(self) -> frozenset[str]:
        """Close the seas beyond the canals, unless the canals are open."""
        if self.are_open:
            return frozenset()
        return self.seas
