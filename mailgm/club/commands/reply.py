"""The answer to a letter, as it is gathered. `letters/receipt.py` puts it in order and sends it."""

from dataclasses import dataclass, field

from mailgm.club.games import stand_ins
from mailgm.language.orders.read import Reading
from mailgm.reports.receipts import excerpt
from mailgm.rules import play
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import EarlierSheet, Game, Seat
from mailgm.store.mail import Enclosure
from mailgm.store.offers import ItemsOption, Offer

NOT_DONE = "Not done:"


@dataclass
class SeatOrders:
    """One seat's orders for one turn, and what the letter has done about them."""

    game: Game
    seat: Seat
    turn: int
    shadow: bool
    """They are a standby's orders, which are used only if the player misses the move."""
    by_gm: bool = False
    """The GM wrote as this power, so its player gets a copy."""
    readings: list[Reading] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    said_to_gm: list[str] = field(default_factory=list)
    """The answers to the commands that the GM gave as this power."""
    before: OrderSheet | None = None
    """What was on file before the letter changed anything. It is None until it does."""
    slots_ordered: frozenset[str] = frozenset()
    """The slots that the letter has filled or cleared so far."""
    has_offers: bool = False
    """The receipt asks a question about these orders."""

    @property
    def is_decoy(self) -> bool:
        """Whether the seat is a make-believe one."""
        return self.seat not in self.game.seats

    def earlier(self) -> OrderSheet | None:
        """Return the orders as they were before their last change, if the same person has had any this turn."""
        earlier = self.seat.earlier_shadow if self.shadow else self.seat.earlier_sheet
        if earlier is None or (earlier.turn, earlier.holder) != (self.turn, self._holder()):
            return None
        return earlier.sheet

    def change_to(self, sheet: OrderSheet) -> None:
        """Put this sheet on file. If that is a change, what was there before the letter is kept for UNDO."""
        if sheet.slots_that_differ(self.on_file()):
            if self.before is None:
                self.before = self.on_file()
            earlier = EarlierSheet(self.before, self.turn, self._holder())
            if self.shadow:
                self.seat.earlier_shadow = earlier
            else:
                self.seat.earlier_sheet = earlier
        if self.shadow:
            self.seat.shadow = sheet
        else:
            self.seat.sheet = sheet

    def _holder(self) -> int | None:
        person = self.seat.standby if self.shadow else self.seat.player
        return person.id if person else None

    def on_file(self) -> OrderSheet:
        """Return the orders as they now stand."""
        if self.shadow:
            return self.seat.shadow or OrderSheet()
        return self.seat.sheet

    def view(self) -> Position:
        """Return the position as their writer may see it. A standby learns no secret until taking the seat."""
        if self.shadow:
            return play.view(self.game.variant, self.game.position, None)
        position = play.view(self.game.variant, self.game.position, self.seat.power)
        return stand_ins.with_proxied_units(self.game, position, self.seat.power)


@dataclass
class Reply:
    """What has been said, refused and enclosed so far, and whose orders the receipt will show."""

    paragraphs: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    enclosures: list[Enclosure] = field(default_factory=list)
    orders: list[SeatOrders] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    """The questions that the receipt asks."""
    about_answers: list[str] = field(default_factory=list)
    """What there is to say of earlier questions, such as why an answer did nothing. The receipt opens with this."""
    commands_to_offer: list[ItemsOption] = field(default_factory=list)
    """These become offers once the item that is being obeyed is done."""
    unused: list[str] = field(default_factory=list)
    """Text that was neither obeyed nor asked about, and is no courtesy."""
    passed_on: list[str] = field(default_factory=list)
    """Sentences that say whether the sender's words go to a GM."""
    welcomes: bool = False
    """The letter is a stranger's first, so the receipt says what the judge is."""

    def say(self, *paragraphs: str) -> None:
        """Add these paragraphs, leaving out any that are empty."""
        self.paragraphs.extend(paragraph for paragraph in paragraphs if paragraph)

    def refuse(self, line: str, why: str) -> None:
        """Say that this line of the letter wasn't obeyed, and why."""
        self.refusals.append(f"{NOT_DONE} {excerpt(line)}\n  {why}")

    def stop_at(self, line: str, why: str) -> None:
        """Say that the letter was obeyed no further than this line. That goes first, so no long list can hide it."""
        self.refuse(line, why)
        self.refusals.insert(0, self.refusals.pop())

    def offer_command(self, text: str, *items: object) -> None:
        """Ask "Did you mean <text>?", and have a YES obey these items of a script, for the game that is selected now.

        The text is a command as it should be typed, such as "JOIN ring". The sender needs no seat.
        """
        self.commands_to_offer.append(ItemsOption(text, items))

    def enclose(self, *enclosures: Enclosure) -> None:
        """Attach these files."""
        self.enclosures.extend(enclosures)

    def show_orders(self, orders: SeatOrders) -> SeatOrders:
        """Have the receipt show these orders, and return its one entry for that seat and turn."""
        for shown in self.orders:
            if shown.game is orders.game and shown.seat is orders.seat and shown.turn == orders.turn:
                return shown
        self.orders.append(orders)
        return orders
