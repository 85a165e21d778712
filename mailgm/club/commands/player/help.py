"""HELP, made from the commands' own words, and the lists of games and variants."""

from sqlalchemy import select

from mailgm.club.commands import examples
from mailgm.club.commands.player import views
from mailgm.club.commands.refusal import RefusalError, refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import Argument, CommandSpec, Example, InOwnWords, Situation, Who, command
from mailgm.club.games import maps, particulars, settings, setup
from mailgm.reports.receipts import listing
from mailgm.reports.results import as_text
from mailgm.rules import play
from mailgm.rules.spelling import suggestion
from mailgm.store.games import Game, GameState

_GAMES_LISTED = 200
_ORDERS = """\
Write orders as you would to a human GM, one or several to a line:
  A Par-Bur
  A Mar S A Par-Bur
  F Nth C A Lon-Bel
  Fleet Brest to the Mid-Atlantic
To change an order, send the unit a new one.

You can send retreats and builds ahead, in the same letter:
  A Bur-Mun (retreat: Par, Gas, OTB)
  BUILD A Par, F Bre
  IF I take Bel THEN BUILD F Bre ELSE BUILD A Par"""
_HOW_TO_WRITE = "Here is what you can do now. Reply with any of these, each on a line of its own."
_MORE_HELP = "HELP ALL lists the other commands, and HELP with a command's name explains it."
_ABOUT_ORDERS = {"ORDER", "ORDERS", "BUILD", "REMOVE", "RETREAT", "IF", "PHASE", "CONDITIONS", "WAIVE"}
_OTHER_NAMES = dict.fromkeys(("ENDPRESS", "POSTAL PRESS", "PRESS RELEASE", "GREY", "GRAY", "AS"), "PRESS")


@command(
    "HELP [ALL|command]",
    from_subject=True,
    needs_no_proof=True,
    in_own_words=InOwnWords.OBEYED,
    only_shows=True,
    stays_in_its_game=True,
    never_talk=True,
)
def help_(request: Request, reply: Reply, *words: str) -> None:
    """Shows what you can do now. HELP ALL lists every command, and HELP with a command's name explains it."""
    topic = " ".join(words).upper()
    specs = [spec for spec in request.commands.values() if spec.usage]
    if topic in ("", "ME", "PLEASE", "ME PLEASE"):
        reply.say(_HOW_TO_WRITE, *examples.what_you_can_do(request), _MORE_HELP)
        return
    if topic == "ALL":
        _list_commands(reply, specs)
        return
    setting = settings.find(topic.removeprefix("SET "))
    topic = _OTHER_NAMES.get(topic, topic)
    found = [spec for spec in specs if f" {topic} " in f" {spec.keywords} "]
    if topic in _ABOUT_ORDERS:
        reply.say(_ORDERS)
    elif not (found or setting or topic == "SETTINGS"):
        if len(words) > 1 and not request.line.startswith("HELP"):
            return  # It is chat, as in "Help against Turkey".
        hint = suggestion(topic, (spec.keywords for spec in specs))
        raise RefusalError(f"There is no such command.{hint}")
    for spec in found:
        reply.say(f"{spec.usage}\n  {spec.help}")
    if setting or topic in ("SET", "SETTINGS"):
        shown = [setting[0]] if setting else settings.SETTINGS
        forms = [f"SET {each.names[0].upper()} {each.values}" for each in shown]
        reply.say(listing("A GM can say:", forms))


def _list_commands(reply: Reply, specs: list[CommandSpec]) -> None:
    reply.say(_ORDERS, "Each command goes on a line of its own. HELP and a command's name explains it.")
    for who in Who:
        usages = sorted(spec.usage for spec in specs if spec.who is who)
        reply.say(listing(f"{who.value}:", usages))


@command(
    "LIST",
    from_subject=True,
    example=Example("LIST", Situation.OUTSIDE, Situation.EDITING, rank=5),
    in_own_words=InOwnWords.OBEYED,
    argument=Argument.GAME,
    only_shows=True,
)
def list_(request: Request, reply: Reply, name: str | None) -> None:
    """The games here, and the variants that can be played."""
    if name and name.lower() not in ("games", "all", "full"):
        views.status.act(request, reply, name)
        return
    transaction = request.transaction
    current = (
        select(Game).where(Game.state != GameState.CLOSED, ~Game.practice).order_by(Game.id.desc()).limit(_GAMES_LISTED)
    )
    lines = [f"{game.label}: {game.variant.name}, {_state_of(game)}" for game in transaction.session.scalars(current)]
    reply.say(listing("Games, newest first:", lines) or "There are no games now.")
    reply.say(f"Variants: {', '.join(transaction.services.library.folders)}.")


def _state_of(game: Game) -> str:
    if game.state is GameState.FORMING:
        entered = len(game.seats) - setup.wanted(game)
        return f"forming, {entered} of {len(game.seats)} players"
    if game.state is GameState.PAUSED:
        return f"{game.phase_title} (paused)"
    if game.in_play:
        return game.phase_title
    return "over"


@command(
    "OPENINGS",
    from_subject=True,
    needs_no_proof=True,
    example=Example("OPENINGS", Situation.PRACTISING, Situation.OUTSIDE, Situation.WAITING, Situation.EDITING, rank=2),
    in_own_words=InOwnWords.OBEYED,
    only_shows=True,
)
def openings(request: Request, reply: Reply) -> None:
    """The games that need players or standbys."""
    wanted = listing("Openings:", setup.openings(request.transaction))
    reply.say(wanted or f"{setup.NO_OPENINGS} STANDBY offers to fill in.")


@command(
    "RULES [variant]",
    from_subject=True,
    needs_no_proof=True,
    example=Example("RULES", Situation.PRACTISING, Situation.OUTSIDE, Situation.WAITING, Situation.PLAYING, rank=5),
    in_own_words=InOwnWords.OBEYED,
    argument=Argument.VARIANT,
    only_shows=True,
    about_a_game=True,
    stays_in_its_game=True,
    never_talk=True,
)
def rules(request: Request, reply: Reply, name: str | None) -> None:
    """A variant's rules sheet, with its map. With no name, the rules and settings of your game."""
    transaction = request.transaction
    library = transaction.services.library
    if not name:
        game = request.selection.game
    elif name in library.folders:
        game = None
    else:
        game = transaction.game_named(name)
    with refusing_bad_values():
        variant = game.variant if game else library.by_id(name or "standard")
    reply.say(variant.sheet.strip() or f"{variant.name}. {variant.summary}")
    if game:
        reply.say(listing(f"How {game.label} is run:", settings.in_words(game)))
    reply.say(as_text(particulars.house_rules(transaction)))
    opening = play.view(variant, play.opening(variant, "rules"), None)
    reply.enclose(*maps.board_of(transaction, variant, opening, game))
