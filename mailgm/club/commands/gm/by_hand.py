"""The GM's commands in a game judged by hand."""

from mailgm.club import outbox
from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, NOT_OVER, Who, command, understood
from mailgm.club.context import Job
from mailgm.club.games import history
from mailgm.club.turns import by_hand, commit
from mailgm.club.turns.commit import GmReport
from mailgm.language.powers import read_powers
from mailgm.parts import is_by_hand
from mailgm.post.compose import Attachment
from mailgm.post.reading import Unreadable
from mailgm.post.reading.pictures import read_picture
from mailgm.reports.words import listed
from mailgm.store.games import Game, GameState
from mailgm.store.log import Column
from mailgm.store.mail import Enclosure, Letter


def _game(sitting: Sitting) -> Game:
    if not is_by_hand(sitting.game.variant):
        raise RefusalError(f"That is for games judged by hand, and the judge itself runs {sitting.game.name}.")
    return sitting.game


@command("SEATS <names>", Who.GM, (GameState.FORMING,))
def seats(sitting: Sitting, names: str) -> None:
    """Names the seats of a game judged by hand, with commas between them."""
    game = _game(sitting)
    by_hand.name_seats(sitting.transaction, game, names.split(","))
    sitting.say(
        f"The seats are {listed(map(game.power_name, game.variant.powers))}. Players can JOIN, or you can SEAT them."
    )


@command("TURNS <names>", Who.GM, NOT_OVER)
def turns(sitting: Sitting, names: str) -> None:
    """Names the turns still to come in a game judged by hand, with commas between them. The rest go by number."""
    by_hand.name_turns(sitting.transaction, _game(sitting), names.split(","))
    sitting.say(f"The turns to come are {listed(name.strip(' .') for name in names.split(','))}.")


@command("REPORT ... END", Who.REFEREE, IN_PLAY)
def report(sitting: Sitting, text: str) -> None:
    """Publishes your report of a turn judged by hand, with any picture that you attach, and opens the next turn."""
    transaction, game = sitting.transaction, _game(sitting)
    if not text.strip() or transaction.is_deferred(Job.PUBLISH_REPORT, game):
        raise RefusalError("A letter can hold one report." if text.strip() else "It is empty.")
    sitting.check_phase_open(game)
    picture = _picture(sitting, game)
    if game.lock is None:
        sitting.confirm(f"{game.phase_title} is still open for orders, and your report would close it.")

    def publish() -> None:
        commit.process(transaction, game, GmReport(text, picture, sitting.winners))

    transaction.defer(Job.PUBLISH_REPORT, game, publish)
    sitting.say(f"Your report of {game.phase_title} has gone out, with {'its' if picture else 'no'} picture.")


def _picture(sitting: Sitting, game: Game) -> Enclosure | None:
    transaction = sitting.transaction
    try:
        picture = read_picture(transaction.session.get_one(Letter, sitting.letter_id).raw, transaction.config.limits)
    except Unreadable as error:
        raise RefusalError(f"{error} The report was not sent.") from None
    return outbox.enclose(transaction, Attachment(f"{game.name}-map.png", "image/png", picture)) if picture else None


@command("NOTE TO <seats> ... END", Who.REFEREE, IN_PLAY)
def note(sitting: Sitting, names: str, text: str) -> None:
    """A private note, added to those players' copies of the next results."""
    game = sitting.game
    with understood():
        powers = read_powers(names, game.variant)
    if not text.strip() or game.settings.anonymous:
        raise RefusalError(
            "In an anonymous game everyone's results must be the same." if text.strip() else "It is empty."
        )
    for power in powers:
        history.add_news(sitting.transaction, game, text, Column.NOTE, heading=power)
    sitting.say(f"Your note will go to {listed(map(game.power_name, powers))} with the results.")


@command("WINNER <seats>", Who.REFEREE, IN_PLAY)
def winner(sitting: Sitting, names: str) -> None:
    """Ends a game judged by hand. It goes after the last REPORT, in the same letter."""
    game = _game(sitting)
    if not sitting.transaction.is_deferred(Job.PUBLISH_REPORT, game):
        raise RefusalError("Put it after the last turn's REPORT, in the same letter.")
    with understood():
        sitting.winners = read_powers(names, game.variant)
    sitting.say(f"The game is over, and {listed(map(game.power_name, sitting.winners))} won it.")
