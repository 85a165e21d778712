"""Putting questions to a game's players, and counting their secret votes.

A motion is either the GM's poll, which only advises him, or a player's proposal to end the game, which binds. A poll is
open at once. A proposal is printed, unsigned, with the next results, and is open from then on.
"""

from dataclasses import replace

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import history, seasons
from mailgm.reports.results import Section
from mailgm.reports.words import listed
from mailgm.store.games import Game, Motion, Outcome, Seat, Verdict
from mailgm.store.settings import Silence

_SILENCE = {
    Silence.NO: "Silence counts as no.",
    Silence.YES: "Silence counts as yes.",
    Silence.ABSTAIN: "Those who are silent aren't counted.",
}


def voters(game: Game) -> list[Seat]:
    """Return the seats that have a vote, which are those with a player and a power that survives."""
    return [seat for seat in game.seats if seat.player and game.survives(seat.power)]


def survivors(game: Game) -> tuple[str, ...]:
    """Return the powers that are still in the game, sorted."""
    return tuple(sorted(power for power in game.variant.seats if game.survives(power)))


def open_motions(game: Game) -> list[Motion]:
    """Return the motions that can be voted on now."""
    return [motion for motion in game.motions if motion.number]


def put_poll(game: Game, question: str) -> Motion:
    """Open a poll, beside any others."""
    poll = Motion(_next_number(game), question=question)
    game.motions = (*game.motions, poll)
    return poll


def propose(game: Game, powers: tuple[str, ...], seat: Seat) -> None:
    """Keep a proposal for the next results, with its proposer's vote. One that is already made only gains the vote."""
    motion = next((each for each in game.motions if each.is_proposal and each.powers == powers), None)
    if motion is None:
        motion = Motion(powers=powers)
        game.motions = (*game.motions, motion)
    cast(game, motion, seat, True)


def cast(game: Game, motion: Motion, seat: Seat, in_favour: bool) -> Motion:
    """Record a seat's vote, in place of any earlier one, and return the motion as it now stands.

    A no also takes back the seat's SET DRAW for the same ending, by which the game could otherwise still end.
    """
    if not in_favour and _asks_for_it(game, motion, seat):
        seat.vote = None
    voted = replace(motion, ballots={**motion.ballots, seat.power: in_favour})
    game.motions = tuple(voted if each is motion else each for each in game.motions)
    return voted


def take_back_support(game: Game, seat: Seat) -> None:
    """Take back the seat's yes to every proposal. A no, or an answer to a poll, stands."""
    kept = []
    for motion in game.motions:
        ballots = dict(motion.ballots)
        if motion.is_proposal and ballots.get(seat.power):
            del ballots[seat.power]
        kept.append(replace(motion, ballots=ballots))
    game.motions = tuple(kept)


def forget_votes(game: Game, seat: Seat) -> None:
    """Take back the votes of a seat that is changing hands."""
    kept = []
    for motion in game.motions:
        ballots = {power: ballot for power, ballot in motion.ballots.items() if power != seat.power}
        kept.append(replace(motion, ballots=ballots))
    game.motions = tuple(kept)


def in_words(game: Game, motion: Motion) -> str:
    """Give a poll's question, or the ending that is proposed."""
    if not motion.is_proposal:
        return motion.question
    names = listed(game.power_name(power) for power in motion.powers)
    if len(motion.powers) == 1:
        return f"A concession to {names}."
    return f"A draw between {names or 'all the survivors'}."


def numbered(game: Game) -> list[str]:
    """List the open motions, each after its number."""
    return [f"{motion.number}. {in_words(game, motion)}" for motion in open_motions(game)]


def all_have_voted(game: Game, motion: Motion) -> bool:
    """Say whether no voter is still silent."""
    return None not in _ballots(game, motion)


def awaits_votes(game: Game) -> bool:
    """Say whether an open proposal lacks someone's vote."""
    return any(motion.is_proposal and not all_have_voted(game, motion) for motion in open_motions(game))


def carried(game: Game, silence: Silence) -> Outcome | None:
    """Return the ending of the first open proposal that no one is against, counting silence in this way."""
    for motion in open_motions(game):
        powers = motion.powers or survivors(game)
        if not motion.is_proposal or not set(powers) <= set(survivors(game)):
            continue
        ballots = _ballots(game, motion)
        is_opposed = False in ballots or (None in ballots and silence is Silence.NO)
        if True in ballots and not is_opposed:
            return Outcome(Verdict.DRAWN if len(powers) > 1 else Verdict.CONCEDED, powers)
    return None


def silence_now(game: Game) -> Silence:
    """Say what silence counts as when the open phase runs. It never counts for a proposal at a short deadline."""
    return game.settings.silence if seasons.wants_moves(game) else Silence.NO


def close_poll(transaction: Transaction, game: Game, poll: Motion) -> None:
    """Close a poll, and announce the totals. No one is told how a player voted."""
    ballots = _ballots(game, poll)
    count = f"Yes {ballots.count(True)}, no {ballots.count(False)}, not voting {ballots.count(None)}."
    news = f"The poll has closed: {poll.question}\n{count}"
    history.add_news(transaction, game, news)
    outbox.tell_gm(transaction, game, "the poll has closed", news)
    _drop(game, poll)


def close_all(transaction: Transaction, game: Game) -> None:
    """Close the open motions as a phase runs, none of the proposals having been carried.

    Not everyone writes for a retreat or a build, so a proposal that lacks votes then stays open until the moves. A
    failed one gets no totals, since six to one would start a hunt for the one.
    """
    for motion in open_motions(game):
        if not motion.is_proposal:
            close_poll(transaction, game, motion)
        elif seasons.wants_moves(game) or all_have_voted(game, motion):
            history.add_news(transaction, game, f"This proposal has failed: {in_words(game, motion)}")
            _drop(game, motion)


def open_proposals(game: Game) -> list[Section]:
    """Open the proposals made since the last results, and return the section that prints all that are open."""
    # They are numbered by what they say, since the order of writing might show who made which.
    waiting = sorted((motion for motion in game.motions if not motion.number), key=lambda motion: motion.powers)
    for motion in waiting:
        _drop(game, motion)
        if set(motion.powers) <= set(survivors(game)):
            game.motions = (*game.motions, replace(motion, number=_next_number(game)))
    lines = numbered(game)
    if not lines:
        return []
    when = "by the deadline" if seasons.wants_moves(game) else "by the next deadline for moves"
    number = f" and the number, as in VOTE YES {open_motions(game)[0].number}," if len(lines) > 1 else ""
    how = f"Reply VOTE YES or VOTE NO{number} {when}. Votes are secret, and one no defeats a proposal."
    return [Section("Proposals", "\n".join([*lines, "", f"{how} {_SILENCE[game.settings.silence]}"]))]


def _ballots(game: Game, motion: Motion) -> list[bool | None]:
    """List each voter's answer. SET DRAW for the very ending that is proposed counts as a yes."""
    ballots = []
    for seat in voters(game):
        ballot = motion.ballots.get(seat.power)
        if ballot is None and _asks_for_it(game, motion, seat):
            ballot = True
        ballots.append(ballot)
    return ballots


def _asks_for_it(game: Game, motion: Motion, seat: Seat) -> bool:
    return motion.is_proposal and seat.vote == (motion.powers or survivors(game))


def _next_number(game: Game) -> int:
    return 1 + max((motion.number for motion in game.motions), default=0)


def _drop(game: Game, motion: Motion) -> None:
    game.motions = tuple(each for each in game.motions if each is not motion)
