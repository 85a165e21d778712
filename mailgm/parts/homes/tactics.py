"""How the automatic player names its homes."""

from mailgm.autoplay.outlook import Outlook
from mailgm.autoplay.tactics import Tactics
from mailgm.parts.homes.rules.declared import DeclaredHomes, NameHomes
from mailgm.rules.legal_orders import legal_orders
from mailgm.rules.orders import Order

_EMPTY = 2.0
_ON_A_COAST = 0.5


class DeclaredHomesTactics(Tactics):
    """Chooses homes that can be built in at once, that can build fleets, and that are safe."""

    name = DeclaredHomes.name

    def first_orders(self, outlook: Outlook) -> list[Order]:
        """Name the best homes, in the Winter when they must be named."""
        part = self.variant.part(DeclaredHomes)
        if part is None or not part.must_name_now(self.view, self.power):
            return []
        choices = [order for order in legal_orders(self.variant, self.view, self.power) if isinstance(order, NameHomes)]
        choices.sort(key=lambda choice: -sum(self._merit(outlook, code) for code in choice.centers))
        return list(choices[:1])

    def _merit(self, outlook: Outlook, center: str) -> float:
        merit = -outlook.odds.attack(center)
        if center not in self.view.occupant:
            merit += _EMPTY
        if self.variant.board[center].fleet:
            merit += _ON_A_COAST
        return merit
