"""Game fees and deposits, kept in line with each game's log."""

from collections.abc import Sequence
from decimal import Decimal

from sqlalchemy import select

from mailgm.club.accounts import ledger
from mailgm.club.accounts.tenures import Tenure, is_secret, spells
from mailgm.club.context import Transaction
from mailgm.club.games import history
from mailgm.config import Accounts
from mailgm.store.accounts import Affiliation, Fate, Item, Posting
from mailgm.store.games import Game, GameState
from mailgm.store.log import Topic

_FEES = (Item.FIRST_GAME, Item.GAME)
_DEPOSIT_WORDS = {Item.DEPOSIT: "held again", Item.REFUND: "refunded", Item.FORFEIT: "forfeited"}


def update_fees(transaction: Transaction, game: Game) -> None:
    """A game that began before the accounts were turned on stays free."""
    prices = transaction.config.accounts
    if prices is None:
        return
    posted = transaction.session.scalars(select(Posting).where(Posting.game_id == game.id).order_by(Posting.id)).all()
    if not (
        posted or any(entry.at == transaction.now for entry in history.entries(transaction.session, game, Topic.START))
    ):
        return
    by_seating: dict[int | None, list[Posting]] = {}
    for posting in posted:
        by_seating.setdefault(posting.seating_id, []).append(posting)
    # A balance can be forwarded, or seen by a GM who plays. So it tells only who began an anonymous game.
    secret = is_secret(game)
    for spell in spells(transaction.session, game):
        own = by_seating.pop(spell.seating, [])
        if not own and (spell.began_the_game or not secret):
            own = _charge(transaction, prices, game, spell)
        if not secret:
            _settle_deposit(transaction, game, own, _becomes(spell.fate))
    for undone in () if secret else by_seating.values():
        _settle_deposit(transaction, game, undone, Item.REFUND)


def fee(transaction: Transaction, prices: Accounts, game: Game, person_id: int) -> tuple[Item, Decimal, str]:
    """What this game would cost the person now, and at which rate."""
    if special := prices.special(game.name):
        return Item.GAME, special.fee, "its own rate"
    affiliation = transaction.session.get(Affiliation, person_id)
    membership = prices.membership(affiliation.name) if affiliation else None
    rates, as_member = membership or prices, f", as a member of {membership.name}" if membership else ""
    firsts = select(Posting.id).where(Posting.person_id == person_id, Posting.item == Item.FIRST_GAME)
    if not prices.first_game_once:
        firsts = firsts.join(Game).where(Game.state.in_((GameState.RUNNING, GameState.PAUSED)))
    if transaction.session.scalar(firsts.limit(1)) is None:
        return Item.FIRST_GAME, rates.first_game, f"a first game{as_member}"
    further = rates.first_game if rates.further_game is None else rates.further_game
    return Item.GAME, further, f"a further game{as_member}"


def deposit(prices: Accounts, game: Game) -> Decimal:
    special = prices.special(game.name)
    return special.deposit if special and special.deposit is not None else prices.deposit


def deposits_held(transaction: Transaction, person_id: int) -> Decimal:
    lines = select(Posting).where(Posting.person_id == person_id, Posting.item.in_(_DEPOSIT_WORDS))
    by_seating: dict[int | None, list[Posting]] = {}
    for posting in transaction.session.scalars(lines.order_by(Posting.id)):
        by_seating.setdefault(posting.seating_id, []).append(posting)
    return sum((-own[0].amount for own in by_seating.values() if own[-1].item is Item.DEPOSIT), Decimal(0))


def _charge(transaction: Transaction, prices: Accounts, game: Game, spell: Tenure) -> list[Posting]:
    """A standby pays no fee. Every seating gets a line, even for nothing, so that no later price is applied to it."""
    item, amount, rate = (
        fee(transaction, prices, game, spell.person) if spell.began_the_game else (Item.GAME, Decimal(0), "a standby")
    )
    about = {"game_id": game.id, "seating_id": spell.seating}
    lines = [ledger.post(transaction, spell.person, item, -amount, f"Fee for {game.name} ({rate})", **about)]
    if held := deposit(prices, game):
        lines.append(ledger.post(transaction, spell.person, Item.DEPOSIT, -held, f"Deposit for {game.name}", **about))
    return lines


def _becomes(fate: Fate) -> Item:
    return Item.DEPOSIT if fate is Fate.PLAYING else Item.FORFEIT if fate is Fate.QUIT else Item.REFUND


def _settle_deposit(transaction: Transaction, game: Game, own: Sequence[Posting], item: Item) -> None:
    lines = [posting for posting in own if posting.item not in _FEES]
    if not lines or lines[-1].item is item:
        return
    taken = lines[0]
    amount = (Decimal(0) if item is Item.REFUND else taken.amount) - sum(posting.amount for posting in lines)
    note = f"Deposit for {game.name} {_DEPOSIT_WORDS[item]}"
    ledger.post(transaction, taken.person_id, item, amount, note, game_id=game.id, seating_id=taken.seating_id)
