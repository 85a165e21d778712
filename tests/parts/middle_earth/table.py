"""A position on a Middle-earth board, and orders for it as a player would type them."""

from dataclasses import replace

from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import write_order
from mailgm.parts import load_variant
from mailgm.parts.ring.rules import HiddenArtefact
from mailgm.reports import words
from mailgm.rules import play
from mailgm.rules.orders import Build, Override
from mailgm.variant_library import VariantLibrary

THIRD_AGE, MORDOR = VariantLibrary().by_id("third-age"), VariantLibrary().by_id("mordor")


class Game:
    def __init__(self, variant):
        self.variant, self.position = variant, play.opening(variant, "1")
        self.before = self.played = None

    def edit(self, **units):
        """Replace these powers' units, each list written as "SA SHI, F LHU"."""
        kept = [unit for unit in self.position.units if unit.power not in units]
        listed = ((power, entry) for power, entries in units.items() for entry in entries.split(",") if entry.strip())
        self.position = replace(self.position, units=(*kept, *(self.variant.read_unit(*each) for each in listed)))
        return self

    def read(self, power, text):
        reading = read_orders(text.splitlines(), self.variant, play.view(self.variant, self.position, power), power)
        assert not (reading.errors or reading.questions), reading
        return list(reading.sheet.orders)

    def play(self, succeeds=None, fails=None, **letters):
        """`succeeds` and `fails` are the GM's overrides, each a power and an order."""
        orders = [order for power, text in letters.items() for order in self.read(power, text)]
        rulings = [(ruled, outcome) for ruled, outcome in ((succeeds, True), (fails, False)) if ruled]
        overrides = [Override(self.read(*ruled)[0], outcome, "so ruled") for ruled, outcome in rulings]
        self.before, self.played = self.position, play.play(self.variant, self.position, orders, overrides)
        self.position = self.played.position
        return self

    def to_moves(self):
        while self.position.phase.kind != "moves" and not self.position.ending:
            self.play()
        return self

    def check_build(self, power, unit, phase=None):
        position = replace(self.position, phase=self.variant.calendar.find(phase)) if phase else self.position
        return play.check(self.variant, position, Build(self.variant.read_unit(power, unit)))

    def units(self, power):
        return ", ".join(self.variant.resolver.write_units(self.position.units_of(power)))

    @property
    def dislodged(self):
        return ", ".join(self.variant.resolver.write_units(each.unit for each in self.played.dislodged))

    @property
    def json(self):
        return {key: value for part in self.variant.parts for key, value in part.write_json(self.position).items()}

    @property
    def ring(self):
        return "{at} {state}".format(**self.json["ring"])

    @property
    def winner(self):
        return self.position.ending and self.position.ending.winner

    def reason(self, province):
        return next(result.reason for result in self.played.results if result.order.slot == province)

    def ring_reasons(self):
        return [result.reason for result in self.played.results if isinstance(result.order, HiddenArtefact.order_types)]

    def news(self, power):
        """The events that this power alone is told."""
        return [event for event in self.played.events if event.audience == power]

    def seen_orders(self, power):
        seen = play.seen_by(self.variant, self.played, power)
        return [write_order(result.order, self.variant) for result in seen.results]

    def briefing(self, power, text=""):
        view, orders = play.view(self.variant, self.position, power), self.read(power, text)
        return "\n".join(line for part in self.variant.parts for line in words.briefing(part, view, power, orders))


def set_out(variant, phase=None, centers=None, ring="DOR lying", turns=0, always_take=None, **units):
    """A game with only these units. `ring` is a place and a state, and `centers` lists each power's codes."""
    game = Game(variant).edit(**dict.fromkeys(variant.powers, "") | units)
    position = replace(game.position, phase=variant.calendar.find(phase)) if phase else game.position
    if centers is not None:
        position = replace(
            position, centers={code: power for power, codes in centers.items() for code in codes.split()}
        )
    at, state = ring.split()
    data = {"ring": {"at": at, "state": state, "turns": turns}, "always_take": always_take}
    for part in variant.parts:
        position = part.read_json(position, data)
    game.position = position
    return game


def third_age(variant=THIRD_AGE, **setting):
    return set_out(variant, **setting)


def mordor(**setting):
    return set_out(MORDOR, **setting)


def with_settings(part, **settings):
    """Third Age, with one part's settings changed."""
    parts = [row | settings if row["use"] == part else row for row in THIRD_AGE.data["parts"]]
    return load_variant({**THIRD_AGE.data, "parts": parts})
