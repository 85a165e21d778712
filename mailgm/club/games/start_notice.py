"""The mail that tells each player that a game has begun, and which power is theirs."""

import re
import secrets
from random import Random

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import deadlines, maps, orders_link, particulars
from mailgm.club.outbox import Draft, join_paragraphs
from mailgm.parts import waits_for_its_move
from mailgm.reports import charts, legal_moves, receipts
from mailgm.reports.results import Section, as_text
from mailgm.rules import play
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.mail import Enclosure, MailKind
from mailgm.store.people import Person

_IN_BRIEF = re.compile(r"^## In brief\n(.*?)(?=^#|\Z)", re.MULTILINE | re.DOTALL)


def send_to_all(transaction: Transaction, game: Game) -> None:
    """Send the start notice to everyone who follows the game."""
    public = play.view(game.variant, game.position, None)
    sections = _start_sections(transaction, game, public)
    enclosures = [*maps.map_of(transaction, game, public), *deadlines.as_calendar_entry(transaction, game)]
    for person in deadlines.audience(transaction, game):
        seat = game.seat_of(person)
        if seat is None:
            _send_start_notice(transaction, game, person, None, sections, enclosures)
        elif not game.settings.anonymous:
            _send_start_notice(transaction, game, person, seat.power, sections, enclosures)
        else:
            # One notice that named a country could be forwarded as proof. So the player gets a notice for each.
            for number, power in enumerate(_shuffled_powers(game, person, seat.power), 1):
                with_number = [_which_notice_is_real(game, number), *sections]
                _send_start_notice(transaction, game, person, power, with_number, enclosures)


def _start_sections(transaction: Transaction, game: Game, public: Position) -> list[Section]:
    variant = game.variant
    board = charts.units_section(variant, public) if public.units else charts.centre_chart(variant, public)
    digest = particulars.seed_hash(game)
    seed = f"All chance in this game comes from a secret seed, published at the end. Its SHA-256 is\n{digest}"
    return [
        _rules_in_brief(variant),
        particulars.roster(transaction, game),
        board,
        *particulars.how_it_is_run(transaction, game),
        *particulars.house_rules(transaction),
        Section("The seed", seed),
    ]


def _rules_in_brief(variant: Variant) -> Section:
    """Take the "In brief" section of the variant's rules sheet, or if it has none, its summary."""
    found = _IN_BRIEF.search(variant.sheet)
    brief = " ".join(found[1].split()) if found else variant.summary
    return Section("The rules in brief", f"{brief} RULES gives them in full.".strip())


def _which_notice_is_real(game: Game, number: int) -> Section:
    text = (
        f"This is notice {number} of {len(game.seats)}. "
        "The real one has the number that you chose. If you chose none, reply ORDERS to learn your country."
    )
    return Section("Which notice is real", text)


def _shuffled_powers(game: Game, person: Person, own: str) -> list[str]:
    """Return all of the powers in a random order, with the player's own at the number that they chose.

    The game's seed isn't used, because that is published in the end.
    """
    powers = [seat.power for seat in game.seats if seat.power != own]
    Random(secrets.token_hex()).shuffle(powers)
    chosen = (member.number for member in game.members if member.person is person and member.number)
    number = next(chosen, 1 + secrets.randbelow(len(game.seats)))
    powers.insert(number - 1, own)
    return powers


def _send_start_notice(
    transaction: Transaction,
    game: Game,
    person: Person,
    power: str | None,
    sections: list[Section],
    enclosures: list[Enclosure],
) -> None:
    verb = "goes on here" if particulars.has_moved_in(game, game.position) else "has begun"
    subject = f"{game.label}: the game {verb}"
    opening = f"The game {game.heading} ({game.variant.name}) {verb}."
    instructions = ""
    if power:
        subject += f", and you play {game.power_name(power)}"
        opening += f" You play {game.power_name(power)}."
        instructions = _first_instructions(game, power)
    body = as_text([*sections, particulars.addresses(game, person)])
    text = join_paragraphs(opening, instructions, deadlines.in_words(transaction, game, person), body)
    link = orders_link.for_power(transaction, game, power) if power else None
    outbox.send(transaction, person, Draft(MailKind.NOTICE, subject, text, game, enclosures, orders_link=link))


def _first_instructions(game: Game, power: str) -> str:
    variant = game.variant
    position = play.view(variant, game.position, power)
    paragraphs = [
        f"Reply to this mail with your orders for {game.phase_title}, in your own words. You will get a receipt. "
        "HELP shows what else you can say."
    ]
    if waits_for_its_move(variant, position.phase, power):
        paragraphs = ["To write to me, reply to any of my mail. HELP shows what you can say."]
    samples = legal_moves.sample_orders(variant, position, power)
    if samples:
        paragraphs.append(f"For example, you could write: {'; '.join(samples)}")
        paragraphs.append("MOVES lists all that you can order.")
    if game.settings.named_countries:
        paragraphs.append("Until then, NAME COUNTRY and a name renames your country.")
    paragraphs.append(receipts.still_to_order(variant, position, power, ()))
    paragraphs.append("\n".join(receipts.briefings(variant, position, power, ())))
    return join_paragraphs(*paragraphs)
