"""HELP, made from the commands' own words, and the lists of games and variants."""

from sqlalchemy import select

from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import Who, command, understood, units
from mailgm.club.games import maps, settings, setup
from mailgm.reports.receipts import listing
from mailgm.reports.results import as_text
from mailgm.rules import play
from mailgm.rules.spelling import suggestion
from mailgm.store.games import Game, GameState, Standing

_GAMES_LISTED = 200
_ORDERS = """\
Write orders as you would to a human GM, one or several to a line:
  A Par-Bur
  A Mar S A Par-Bur
  Fleet Brest to the Mid-Atlantic
To change an order, send the unit a new one.

You can send retreats and builds ahead, in the same letter:
  A Bur-Mun (retreat: Par, Gas, OTB)
  BUILD A Par, F Bre
  IF I take Bel THEN BUILD F Bre ELSE BUILD A Par"""
_ABOUT_ORDERS = {"ORDER", "MOVES", "BUILD", "REMOVE", "RETREAT", "IF", "PHASE", "CONDITIONS", "WAIVE"}
_OTHER_NAMES = dict.fromkeys(("ENDPRESS", "POSTAL PRESS", "PRESS RELEASE", "GREY", "GRAY", "AS"), "PRESS")


@command("HELP [command]")
def help_(sitting: Sitting, *words: str) -> None:
    """Lists the commands, or explains one."""
    topic, listed = " ".join(words).upper(), [unit for unit in units().values() if unit.usage]
    if topic in ("", "ME", "PLEASE", "ME PLEASE"):
        sitting.say(_ORDERS, "Each command goes on a line of its own. HELP and a command's name explains it.")
        sitting.say(
            *(listing(f"{who.value}:", sorted(unit.usage for unit in listed if unit.who is who)) for who in Who)
        )
        return
    chosen = settings.find(topic.removeprefix("SET "))
    topic = _OTHER_NAMES.get(topic, topic)
    found = [unit for unit in listed if f" {topic} " in f" {unit.keywords} "]
    if topic in _ABOUT_ORDERS or topic == "ORDERS":
        sitting.say(_ORDERS)
    elif not (found or chosen or topic == "SETTINGS"):
        if len(words) > 1 and not sitting.line.startswith("HELP"):
            return
        raise RefusalError("There is no such command." + suggestion(topic, (unit.keywords for unit in listed)))
    sitting.say(*(f"{unit.usage}\n  {unit.help}" for unit in found))
    if chosen or topic in ("SET", "SETTINGS"):
        shown = [chosen[0]] if chosen else settings.SETTINGS
        sitting.say(listing("A GM can say:", (f"SET {each.names[0].upper()} {each.values}" for each in shown)))


@command("LIST")
def list_(sitting: Sitting, name: str | None) -> None:
    """The games here, and the variants that can be played."""
    if name and name.lower() not in ("games", "all", "full"):
        units()["status"].act(sitting, name)
        return
    current = select(Game).where(Game.state != GameState.CLOSED).order_by(Game.id.desc()).limit(_GAMES_LISTED)
    games = listing("Games, newest first:", map(_one_line, sitting.transaction.session.scalars(current)))
    sitting.say(
        games or "There are no games now.", f"Variants: {', '.join(sitting.transaction.services.library.folders)}."
    )


@command("OPENINGS")
def openings(sitting: Sitting) -> None:
    """The games that need players or standbys."""
    sitting.say(
        listing("Openings:", setup.openings(sitting.transaction))
        or "No game needs players now. STANDBY offers to fill in."
    )


@command("RULES [variant]")
def rules(sitting: Sitting, name: str | None) -> None:
    """A variant's rules sheet, with its map. With no name, the rules and settings of your game."""
    transaction = sitting.transaction
    game = sitting.selected
    if name:
        game = None if name in transaction.services.library.folders else transaction.game_named(name)
    with understood():
        variant = game.variant if game else transaction.services.library.by_id(name or "standard")
    sitting.say(variant.sheet.strip() or f"{variant.name}. {variant.summary}")
    sitting.say(
        listing(f"How {game.name} is run:", settings.in_words(game)) if game else "",
        as_text(setup.house_rules(transaction)),
    )
    sitting.enclosures += maps.board_of(transaction, variant, play.view(variant, play.opening(variant, "rules"), None))


def _one_line(game: Game) -> str:
    if game.state is GameState.FORMING:
        state = f"forming, {len(game.players) + len(game.people(Standing.ENTRANT))} of {len(game.seats)} players"
    elif game.state is GameState.PAUSED:
        state = f"{game.phase_title} (paused)"
    else:
        state = game.phase_title if game.in_play else "over"
    return f"{game.name}: {game.variant.name}, {state}"
