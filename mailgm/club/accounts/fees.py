"""Game fees and deposits, kept in step with each game's log."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import select

from mailgm.club.accounts import ledger
from mailgm.club.accounts.tenures import Tenure, tenures
from mailgm.club.context import Transaction
from mailgm.club.games import history
from mailgm.config import Accounts
from mailgm.store.accounts import Affiliation, Fate, LedgerItem, LedgerLine
from mailgm.store.games import Game, GameState
from mailgm.store.log import Topic

_FEES = (LedgerItem.FIRST_GAME, LedgerItem.GAME)
_DEPOSIT_WORDS = {LedgerItem.DEPOSIT: "held again", LedgerItem.REFUND: "refunded", LedgerItem.FORFEIT: "forfeited"}


@dataclass(frozen=True)
class Fee:
    """What one person is charged for one game."""

    item: LedgerItem
    amount: Decimal
    rate: str
    """Which price applies, in words."""


_STANDBYS_FEE = Fee(LedgerItem.GAME, Decimal(0), "a standby")


def update_fees(transaction: Transaction, game: Game) -> None:
    """Post whatever fees, deposits, refunds and forfeits the game's log calls for and the ledger lacks.

    It compares the two afresh each time, so a rollback puts the money right too. A game that began before the accounts
    were turned on stays free.
    """
    prices = transaction.config.accounts
    if prices is None:
        return
    posted = transaction.session.scalars(
        select(LedgerLine).where(LedgerLine.game_id == game.id).order_by(LedgerLine.id)
    ).all()
    if not posted and not _is_starting(transaction, game):
        return
    by_seating = _by_seating(posted)
    # A balance can be forwarded, or seen by a GM who plays. So until an anonymous game is over, the ledger shows only
    # who began it, and nothing of who has left or joined.
    secret = game.seats_are_secret
    for tenure in tenures(transaction.session, game):
        postings = by_seating.pop(tenure.seating, [])
        if not postings and (tenure.began_the_game or not secret):
            postings = _charge(transaction, prices, game, tenure)
        if not secret:
            _settle_deposit(transaction, game, postings, _deposit_after(tenure.fate))
    if not secret:
        # What is left belongs to seatings that a rollback has undone.
        for postings in by_seating.values():
            _settle_deposit(transaction, game, postings, LedgerItem.REFUND)


def fee(transaction: Transaction, prices: Accounts, game: Game, person_id: int) -> Fee:
    """Work out what this game would cost the person now."""
    special = prices.special(game.name)
    if special:
        return Fee(LedgerItem.GAME, special.fee, "its own rate")
    affiliation = transaction.session.get(Affiliation, person_id)
    membership = prices.membership(affiliation.name) if affiliation else None
    rates = membership or prices
    as_member = f", as a member of {membership.name}" if membership else ""
    if not _has_paid_for_a_first_game(transaction, prices, person_id):
        return Fee(LedgerItem.FIRST_GAME, rates.first_game, f"a first game{as_member}")
    amount = rates.first_game if rates.further_game is None else rates.further_game
    return Fee(LedgerItem.GAME, amount, f"a further game{as_member}")


def deposit(prices: Accounts, game: Game) -> Decimal:
    """Return the deposit that each player of this game pays."""
    special = prices.special(game.name)
    if special and special.deposit is not None:
        return special.deposit
    return prices.deposit


def deposits_held(transaction: Transaction, person_id: int) -> Decimal:
    """Add up the person's deposits that have been neither refunded nor forfeited."""
    theirs = select(LedgerLine).where(LedgerLine.person_id == person_id, LedgerLine.item.in_(_DEPOSIT_WORDS))
    held = Decimal(0)
    for postings in _by_seating(transaction.session.scalars(theirs.order_by(LedgerLine.id))).values():
        if postings[-1].item is LedgerItem.DEPOSIT:
            held -= postings[0].amount
    return held


def _is_starting(transaction: Transaction, game: Game) -> bool:
    return any(entry.at == transaction.now for entry in history.entries(transaction.session, game, Topic.START))


def _by_seating(postings: Iterable[LedgerLine]) -> dict[int | None, list[LedgerLine]]:
    grouped: dict[int | None, list[LedgerLine]] = {}
    for posting in postings:
        grouped.setdefault(posting.seating_id, []).append(posting)
    return grouped


def _has_paid_for_a_first_game(transaction: Transaction, prices: Accounts, person_id: int) -> bool:
    first_games = select(LedgerLine.id).where(
        LedgerLine.person_id == person_id, LedgerLine.item == LedgerItem.FIRST_GAME
    )
    if not prices.first_game_once:
        first_games = first_games.join(Game).where(Game.state.in_((GameState.RUNNING, GameState.PAUSED)))
    return transaction.session.scalar(first_games.limit(1)) is not None


def _charge(transaction: Transaction, prices: Accounts, game: Game, tenure: Tenure) -> list[LedgerLine]:
    """Post the fee and the deposit for a tenure. Even a fee of nothing is posted, so that no later price applies."""

    def post(item: LedgerItem, amount: Decimal, note: str) -> LedgerLine:
        return ledger.post(transaction, tenure.person, item, -amount, note, game_id=game.id, seating_id=tenure.seating)

    charged = fee(transaction, prices, game, tenure.person) if tenure.began_the_game else _STANDBYS_FEE
    postings = [post(charged.item, charged.amount, f"Fee for {game.name} ({charged.rate})")]
    held = deposit(prices, game)
    if held:
        postings.append(post(LedgerItem.DEPOSIT, held, f"Deposit for {game.name}"))
    return postings


def _deposit_after(fate: Fate) -> LedgerItem:
    if fate is Fate.PLAYING:
        return LedgerItem.DEPOSIT
    if fate is Fate.QUIT:
        return LedgerItem.FORFEIT
    return LedgerItem.REFUND


def _settle_deposit(transaction: Transaction, game: Game, postings: Sequence[LedgerLine], item: LedgerItem) -> None:
    """Post the line that makes one seating's deposit held, forfeited or refunded, unless it is so already."""
    lines = [posting for posting in postings if posting.item not in _FEES]
    if not lines or lines[-1].item is item:
        return
    taken = lines[0]
    wanted_total = Decimal(0) if item is LedgerItem.REFUND else taken.amount
    amount = wanted_total - sum(posting.amount for posting in lines)
    note = f"Deposit for {game.name} {_DEPOSIT_WORDS[item]}"
    ledger.post(transaction, taken.person_id, item, amount, note, game_id=game.id, seating_id=taken.seating_id)
