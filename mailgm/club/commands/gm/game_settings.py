"""SET, by which the GM changes a game's settings, its rulebook and its variant's options."""

from dataclasses import replace

from mailgm.club import outbox
from mailgm.club.commands import permissions
from mailgm.club.commands.gm.time import announce_deadline, move_deadline, players_know_of_start
from mailgm.club.commands.refusal import NeedsConsentError, RefusalError, refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import NOT_OVER, Argument, Example, InFreeText, Situation, Who, command
from mailgm.club.games import cycle, deadlines, history, particulars, seasons, settings, setup
from mailgm.parts import is_by_hand
from mailgm.reports.results import as_text
from mailgm.reports.times import write_schedule
from mailgm.rules.rulebook import RULEBOOKS
from mailgm.rules.spelling import fold, suggestion
from mailgm.rules.tables import VariantError
from mailgm.store.games import Game, GameState, MemberKind

_NJUDGE_SETTINGS = {
    "Use SET SCHEDULE for moves, and SET SHORT DEADLINE for retreats and builds.": "move moves retreat adjust start",
    "Use SET PRESS WHITE, GREY or BLACK.": "white grey gray nowhite nogrey fake nofake partial nopartial",
    "Use SET GRACE. A late power's units hold when it ends.": "nmr nonmr",
    "Use SET DIAS ON or OFF. Players can PROPOSE a DRAW or a CONCESSION.": "nodias concessions noconcessions",
    "Use SET ENTRY APPROVAL.": "access dedication level private public",
    "Choose the variant in CREATE. LIST shows the variants.": "variant gunboat",
    "Use COMMENT ... END, or HOUSE RULES ... END.": "comment comments",
    "Every game here has a GM. PROMOTE gives it a guest.": "moderate unmoderate",
    "Use SET PROXY ON or OFF.": "noproxy",
    "RATINGS counts every finished game.": "rated unrated",
    "Use OBSERVE or WITHDRAW, and the game's name.": "watch nowatch observer",
    "Use NUMBER and the game's name.": "bn mn",
}
"""What to do in place of each of njudge's settings, whose names are separated by spaces."""
_MOST_DIGITS = 6


@command(
    "SET <setting> <value>",
    Who.GM,
    NOT_OVER,
    admits_itself=True,
    in_free_text=InFreeText.IN_CAPITALS,
    never_chat=True,
    example=Example("SET GRACE 24 hours", Situation.RUNNING_A_GAME, rank=3),
    argument=Argument.ANY_WORDS,
)
def set_(request: Request, reply: Reply, name: str, value: str | None) -> None:
    """Changes how the game is run. SET RULEBOOK takes 1971 or 2023. A variant's own options are set before it
    starts."""
    words = f"{name} {value or ''}".strip()
    selected = request.selection.game
    setting = settings.find(words)
    option = _find_option(selected, words) if selected else None
    is_rulebook = fold(name) == "rulebook"
    if not (setting or is_rulebook or option):
        _refuse_unless_chat(request, name)
        return
    permissions.admit(request, set_)
    game = request.require_game()
    if setting:
        _change_setting(request, reply, game, *setting)
    elif is_rulebook:
        _change_rulebook(request, reply, game, (value or "").strip("."))
    elif option:
        _change_option(request, reply, game, *option)


def _tell_of_change(request: Request, reply: Reply, game: Game, line: str) -> None:
    reply.say(line)
    if players_know_of_start(request.transaction, game):
        history.add_news(request.transaction, game, f"The GM has changed a setting. {line}")


def _change_setting(request: Request, reply: Reply, game: Game, setting: settings.Setting, text: str) -> None:
    if setting.field == "schedule" and fold(text) in ("zine", "zines", "followzine"):
        _follow_zine(request, reply, game)
        return
    with refusing_bad_values():
        change = {setting.field: setting.read(text, request.zone())}
    if setting.field == "disorder" and is_by_hand(game.variant):
        raise RefusalError(f"The game {game.label} is judged by hand, so the automatic player can't play it.")
    if change.get("open_addresses") and game.settings.anonymous:
        raise RefusalError("An anonymous game can't share its players' addresses.")
    last_year = change.get("last_year")
    if last_year is not None and last_year < game.position.phase.year:
        raise RefusalError(f"That year is past. The game is in {game.phase_title}.")
    cuts_grace = setting.field == "grace" and change["grace"] < game.settings.grace
    is_under_way = players_know_of_start(request.transaction, game)
    if cuts_grace and is_under_way and permissions.needs_guests_consent(request, game):
        raise NeedsConsentError(f"SET GRACE {text}", "shorten the grace period")
    was_combined = seasons.moves_due_too(game) is not None
    game.settings = replace(game.settings, **change)
    deadlines.settings_changed(request.transaction, game)
    _tell_of_change(request, reply, game, settings.line(setting, game.settings))
    if change.get("open_addresses") and players_know_of_start(request.transaction, game):
        for player in game.players:
            text = as_text([particulars.addresses(game, player)])
            outbox.notify(request.transaction, [player], game, "the players' addresses", text)
    if game.in_play and was_combined != (seasons.moves_due_too(game) is not None):
        _change_what_is_due(request, reply, game)
    if setting.field == "schedule":
        game.follows_zine = False
    if setting.field == "schedule" and game.in_play:
        _follow_schedule(request, reply, game)


def _change_what_is_due(request: Request, reply: Reply, game: Game) -> None:
    """Tell everyone that the moves are now due with the open phase, or no longer are. Moves get their full time."""
    transaction = request.transaction
    if seasons.moves_due_too(game):
        deadline = deadlines.usual(transaction, game)
        if game.deadline is None or game.deadline < deadline:
            deadlines.set_deadline(transaction, game, deadline)
    reply.say(deadlines.in_words(transaction, game, request.person))
    if players_know_of_start(transaction, game):
        news = f"The GM has changed how seasons are run. Orders are now due for {seasons.title_of_deadline(game)}."
        announce_deadline(transaction, game, "a change in what is due", news)


def _follow_zine(request: Request, reply: Reply, game: Game) -> None:
    timetable = cycle.zine_timetable(request.transaction)
    if timetable is None:
        raise RefusalError("The zine has no schedule. SET ZINE SCHEDULE gives it one.")
    cycle.follow_zine(game, timetable)
    _tell_of_change(request, reply, game, f"Schedule: the zine's, which is {write_schedule(timetable.schedule)}.")
    if game.in_play:
        _follow_schedule(request, reply, game)


def _follow_schedule(request: Request, reply: Reply, game: Game) -> None:
    """Move a first deadline that no one has chosen, since a game may start before its GM can set a schedule."""
    if game.deadline_count == 1 and game.deadline and request.transaction.now < game.deadline:
        move_deadline(request, reply, game, deadlines.usual(request.transaction, game))
    else:
        reply.say("That is for later deadlines. SET DEADLINE moves the present one.")


def _change_rulebook(request: Request, reply: Reply, game: Game, name: str) -> None:
    if name not in RULEBOOKS:
        raise RefusalError(f"The rulebooks are {' and '.join(RULEBOOKS)}.")
    setup.change_rules(request.transaction, game, {**game.variant.data, "rulebook": name})
    _tell_of_change(request, reply, game, f"Rulebook: {name}.")


def _find_option(game: Game, words: str) -> tuple[int, str, str] | None:
    """Find the variant's option that the words begin with. Returns its rule part's index, its name and the value."""
    written = words.replace("_", " ").replace("-", " ").lower().split()
    for index, part in enumerate(game.variant.parts):
        for option in part.options:
            option_words = option.replace("-", "_").split("_")
            length = len(option_words)
            if written[:length] == option_words:
                return index, option, " ".join(written[length:]).strip(".")
    return None


def _change_option(request: Request, reply: Reply, game: Game, part_index: int, option: str, text: str) -> None:
    if game.state is not GameState.FORMING:
        raise RefusalError("A variant's options can be set only before the game starts.")
    data = game.variant.data
    problems = []
    # Only the rule part knows what its option takes, so each reading of the value is tried on it.
    for value in _option_values(text):
        parts = list(data["parts"])
        parts[part_index] = {**parts[part_index], option: value}
        try:
            setup.change_rules(request.transaction, game, {**data, "parts": parts})
        except VariantError as error:
            problems.append(error.problem)
            continue
        _tell_of_change(request, reply, game, settings.option_line(option, value))
        if game.people(MemberKind.ENTRANT):
            setup.start_if_full(request.transaction, game)
        return
    raise RefusalError(f"It {problems[0]}")


def _option_values(text: str) -> list[int | str]:
    """List what these words could stand for in a variant file, the likeliest first."""
    likeliest: int | str = text
    if text.isdecimal() and len(text) <= _MOST_DIGITS:
        likeliest = int(text)
    elif text in ("on", "off"):
        likeliest = text == "on"
    return list(dict.fromkeys([likeliest, text.replace(" ", "-"), text.replace(" ", "_")]))


def _refuse_unless_chat(request: Request, name: str) -> None:
    """Refuse a SET of something unknown, unless it reads like chat, as "Set sail for Brest" does."""
    keywords = [spec.keywords for spec in request.commands.values()]
    own_commands = [words.split()[1] for words in keywords if words.startswith("SET ")]
    game_settings = [setting.names[0].upper() for setting in settings.SETTINGS]
    hint = suggestion(name, [*own_commands, "RULEBOOK", *game_settings])
    quote = f"SET {name}"  # The value isn't echoed, since the name may be a mistyped PASSWORD.
    for advice, names in _NJUDGE_SETTINGS.items():
        if name.lower() in names.split():
            raise RefusalError(advice, quote)
    if hint or request.line.startswith("SET"):
        raise RefusalError(f"There is no such setting.{hint} HELP SET lists them.", quote)
