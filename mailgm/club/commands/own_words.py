"""Rewriting the commands that a person gave in their own words as the commands that they mean.

A rewritten command is obeyed if it only shows something or is easily undone. Any other is only offered.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from sqlalchemy import select

from mailgm.club.commands import inline_press, permissions
from mailgm.club.commands.spec import Argument, CommandSpec, InOwnWords, Who
from mailgm.club.commands.table import COMMANDS
from mailgm.club.context import Transaction
from mailgm.club.games import motions, setup
from mailgm.language import everyday
from mailgm.language.commands import Command, read_command, verbs
from mailgm.language.dates import read_period, read_zone
from mailgm.language.places import find_province
from mailgm.language.powers import read_powers
from mailgm.language.questions import PlainQuestion, read_questions
from mailgm.post.reading import Passage
from mailgm.rules.spelling import fold
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.store.games import Game, GameState
from mailgm.store.people import Person

_NAMES = (Argument.GAME, Argument.VARIANT)
_ROUND_A_NAME = re.compile(
    r"^(?:(?:the|an?|your) )?(?:new )?(?:(?:game|variant)(?: of| called)? )?| (?:game|variant)$", re.I
)
_AS_POWER = re.compile(r",? (?:and play |playing |preferably )?as:? ", re.I)
_LONGEST_REQUEST = 200
_LINES_UNDER_A_HEADING = 4
_MOST_NAMES_LOOKED_UP = 50


def reword(
    transaction: Transaction,
    address: str,
    game: Game | None,
    passages: Iterable[Passage],
    is_order: Callable[[str], bool],
) -> list[Passage]:
    """Return the passages with such commands rewritten. `game` is the one that the letter opens with."""
    rewriter = _Rewriter(transaction, address, game, is_order)
    reworded: list[Passage] = []
    gathered = list(inline_press.gather(list(passages), rewriter.names_readers, is_order))
    for number, passage in enumerate(gathered):
        if rewriter.heads_orders(passage.line, gathered[number + 1 : number + 1 + _LINES_UNDER_A_HEADING]):
            reworded.append(Passage(passage.line, is_heading=True))
        elif passage.block is None and len(passage.line) <= transaction.config.limits.line_length:
            reworded += rewriter.reword_line(passage.line)
        else:
            reworded.append(passage)
    return reworded


def reword_questions(
    transaction: Transaction, address: str, game: Game | None, passages: Sequence[Passage]
) -> list[Passage]:
    """Rewrite a letter that only asks plain questions, and return any other as it is.

    This is for a game judged by hand, where a question beside other words may be part of the orders.
    """
    rewriter = _Rewriter(transaction, address, game, is_order=lambda line: False)
    commands: list[Passage] = []
    others: list[str] = []
    for passage in passages:
        for sentence in everyday.sentences(passage.line):
            answers = rewriter.reword_question(sentence) if sentence.endswith("?") else []
            commands += answers
            if not answers:
                others.append(sentence)
    if not commands or everyday.says_something(others) or any(passage.block for passage in passages):
        return list(passages)
    return commands


def reword_subject(transaction: Transaction, address: str, game: Game | None, subject: str) -> list[Passage]:
    """Rewrite a subject that is one request as commands that this sender may give. The list is empty for any other."""
    if len(everyday.sentences(subject)) > 1:
        return []
    return _Rewriter(transaction, address, game, is_order=lambda line: False).reword_request(subject)


class _Rewriter:
    """Rewrites one letter's lines in turn, following the game that they are about. It changes nothing."""

    def __init__(
        self, transaction: Transaction, address: str, game: Game | None, is_order: Callable[[str], bool]
    ) -> None:
        self._transaction = transaction
        self._address = address
        self._person: Person | None = transaction.known(address)
        self._game = game
        self._is_order = is_order
        self._names_looked_up = 0

    def names_readers(self, names: str) -> bool:
        """Say whether press could be addressed so, in the letter's game or any other of the sender's."""
        games = self._own_games()
        if self._game:
            games.append(self._game)
        return any(_are_powers(names, game.variant) for game in games)

    def heads_orders(self, line: str, below: Sequence[Passage]) -> bool:
        """Say whether a line that reads as MOVES is only the heading of some orders, or has an order in it."""
        command = read_command(line) if len(line) <= _LONGEST_REQUEST else None
        if command is None or command.name != "moves":
            return False
        words = command.arguments[0]
        if words and self._names_province(words):
            return False
        if words and self._is_order(words):
            return True
        return any(self._is_order(passage.line) and not read_command(passage.line) for passage in below)

    def reword_question(self, sentence: str) -> list[Passage]:
        """Rewrite a sentence that asks what the judge can answer by itself. The list is empty for any other."""
        lines = [self._line_that_answers(question) for question in read_questions(sentence)]
        return self._passages(lines)

    def _line_that_answers(self, question: PlainQuestion) -> str:
        """Write the command that answers a question. It is empty if the question names no province, game or power."""
        if question.power and not (self._game and self._game.variant.find_power(question.power)):
            return ""
        if question.place and not (question.is_about_a_unit or self._names_province(question.place)):
            return ""
        if not question.game:
            return f"{question.verb} {question.place}".strip()
        game = self._transaction.game_named(question.game)
        if game is None:
            return ""
        if game is self._game:
            return question.verb
        # ORDERS takes no game, and STATUS shows the orders too.
        verb = "STATUS" if question.verb == "ORDERS" else question.verb
        return f"{verb} {game.name}"

    def _names_province(self, words: str) -> bool:
        games = [self._game] if self._game else self._own_games()
        return any(find_province(words, game.variant.board) for game in games)

    def reword_line(self, line: str) -> list[Passage]:
        """Rewrite a line, or those of its sentences that are commands. The others stay together as they were."""
        command = read_command(line)
        if command:
            return self._mend(command) or [Passage(line)]
        passages: list[Passage] = []
        others: list[str] = []
        for sentence in everyday.sentences(line):
            commands = self._reword_sentence(sentence)
            if not commands:
                others.append(sentence)
                continue
            if others:
                passages.append(Passage(" ".join(others)))
                others = []
            passages += commands
        if not passages:
            return [Passage(line)]
        if others:
            passages.append(Passage(" ".join(others)))
        return passages

    def reword_request(self, sentence: str) -> list[Passage]:
        """Rewrite a sentence that is more likely talk than a line is, so that a command's first word is not enough."""
        reworded = self._reword_sentence(sentence)
        command = read_command(sentence)
        if reworded or command is None:
            return reworded
        if sentence.split()[0].isupper() or not any(command.arguments):
            return self._passages([sentence])
        return []

    def _mend(self, command: Command) -> list[Passage]:
        """Rewrite a line that is a command as it stands, but has taken a "please" or a variant for its argument."""
        if command.name == "game":
            self._game = self._transaction.game_named(command.arguments[0] or "") or self._game
        argument = COMMANDS[command.name].argument
        if command.secret or argument is Argument.FREE_TEXT or "BECAUSE" in command.line.upper():
            return []
        if argument in _NAMES:
            commands = self._reword_sentence(command.line)
            if commands:
                return [Passage(each.line) for each in commands]
        elif argument is Argument.ANY_WORDS:
            commands = self._reword_sentence(command.line)
            if commands:
                return commands
        request = everyday.without_politeness(command.line)
        if request != everyday.bare(command.line):
            return self._passages([request])
        return []

    def _reword_sentence(self, sentence: str) -> list[Passage]:
        if len(sentence) > _LONGEST_REQUEST:
            return []
        if self._game is None and self._is_in_no_game:
            sentence = everyday.without_assent(sentence)
            first_step = self._reword_first_step(everyday.without_politeness(sentence))
            if first_step and not read_questions(sentence):
                return first_step
        answers = self.reword_question(sentence)
        if answers:
            return answers
        request = everyday.without_politeness(sentence)
        is_polite = request != everyday.bare(sentence)
        if request.lower() == "help" and sentence.endswith("?"):
            return []  # "Can you help?" is for a person.
        if _is_heading(sentence, request):
            return []
        for form, blanks in everyday.wordings(request):
            passages = self._passages(self._lines_for(form, blanks, request))
            if passages:
                return passages
        command = read_command(request) if is_polite else None
        if command and not _takes_any_word(command) and not self._is_order(request):
            return self._passages([request])
        return []

    def _reword_first_step(self, request: str) -> list[Passage]:
        """Rewrite what someone in no game may answer to a welcome. They have no orders that it could misdirect."""
        if everyday.is_wish_to_join(request):
            open_games = setup.games_wanting_players(self._transaction)
            if len(open_games) != 1:
                return [Passage("OPENINGS")]
            self._game = open_games[0]
            return [Passage(f"JOIN {self._game.name}")]
        for form, blanks in everyday.wordings(request):
            if form.startswith("PRACTICE"):
                return [Passage(everyday.fill(form, blanks))]
        named = self._transaction.game_named(request) if len(request.split()) == 1 else None
        if named and named.state is GameState.FORMING:
            return [Passage(f"JOIN {named.name}", offered=True)]
        return []

    @cached_property
    def _is_in_no_game(self) -> bool:
        return not (self._own_games() or permissions.is_editors_address(self._transaction, self._address))

    def _passages(self, lines: list[str]) -> list[Passage]:
        """Make a passage of each line, or none at all unless each is a command that this sender could mean."""
        passages = []
        for line in lines:
            command = read_command(line)
            if command is None or command.opens_block:
                return []
            spec = COMMANDS[command.name]
            if spec.in_own_words is InOwnWords.NEVER or not self._may_give(spec):
                return []
            is_harmless = spec.in_own_words is InOwnWords.OBEYED or line.upper().startswith("VOTE NO")
            passages.append(Passage(line, offered=not is_harmless))
        return passages

    def _may_give(self, spec: CommandSpec) -> bool:
        """Say whether the sender may give the command. A player's "please extend the deadline" is for the GM."""
        if not permissions.is_for_gms(spec):
            return True
        if spec.who is Who.EDITOR or self._game is None:
            return permissions.is_editors_address(self._transaction, self._address)
        return self._person in self._transaction.gamemasters(self._game)

    def _lines_for(self, form: str, blanks: dict[str, str], request: str) -> list[str]:
        """Write the commands that a wording means, or none if the words in its blanks name nothing."""
        verb = everyday.fill(form, blanks).split()[0].lower()
        if form in ("GAME {name}", "DELETE GAME {name}"):
            game = self._game_titled(blanks["name"])
            return [everyday.fill(form, {"name": game.name})] if game else []
        if verb == "join":
            return self._joining(blanks["name"], says_join="join" in request.lower())
        if blanks.get("name"):
            name = self._name_for(verb, blanks["name"])
            if name is None:
                return []
            blanks = {**blanks, "name": name}
        # A list that calls itself preferences is refused with advice if it names no power. It isn't taken for talk.
        is_labelled = re.match(r"(?:my )?pref\w*:", request, re.I) is not None
        if not (is_labelled or self._are_values(form, blanks)):
            return []
        return [self._as_vote(everyday.fill(form, blanks), request)]

    def _are_values(self, form: str, blanks: dict[str, str]) -> bool:
        """Say whether the powers, the zone and the dates in the blanks can be read."""
        game = self._game
        if "powers" in blanks:
            if game is None or not _are_powers(blanks["powers"], game.variant):
                return False
            return (game.state is GameState.FORMING) == form.startswith("SET PREFERENCE")
        try:
            if "zone" in blanks:
                read_zone(blanks["zone"])
            if "dates" in blanks:
                read_period(blanks["dates"], self._transaction.now, self._transaction.config.judge.timezone)
        except ValueError:
            return False
        return True

    def _as_vote(self, line: str, request: str) -> str:
        """Take a vote for an answer to an open motion if it can be one, and with none open for a vote on a draw."""
        open_motions = motions.open_motions(self._game) if self._game else []
        if not open_motions and request.lower().endswith(("yes", "no")):
            return {"VOTE NO": "SET NODRAW", "VOTE YES": "SET DRAW"}.get(line.upper(), line)
        on_a_draw = [motion for motion in open_motions if motion.is_proposal or "draw" in motion.question.lower()]
        if not on_a_draw:
            return line
        number = f" {on_a_draw[0].number}" if len(on_a_draw) == 1 < len(open_motions) else ""
        return {"SET NODRAW": f"VOTE NO{number}", "SET DRAW": f"VOTE YES{number}"}.get(line, line)

    def _joining(self, words: str, says_join: bool) -> list[str]:
        name, *powers = _AS_POWER.split(words, maxsplit=1)
        games = self._games_called(name, forming=True)
        if len(games) == 1 and (says_join or games[0].state is GameState.FORMING):
            self._game = games[0]
            return [f"JOIN {games[0].name}", *(f"SET PREFERENCE {each}" for each in powers)]
        variant_id = self._variant_called(name) if says_join else None
        if variant_id is None:
            return []
        # No one game is meant. The JOIN is refused, and the answer shows what there is to choose from.
        return [f"JOIN {variant_id}", "OPENINGS"]

    def _name_for(self, verb: str, words: str) -> str | None:
        argument = COMMANDS[verb].argument if verb in COMMANDS else None
        if argument is Argument.VARIANT:
            return self._variant_called(words)
        if argument is not Argument.GAME:
            return None
        if words.lower() in ("the game", "this game", "my game") and self._game:
            return self._game.name
        games = self._games_called(words, forming=False)
        if len(games) > 1:
            games = [game for game in self._own_games() if game in games]
        return games[0].name if len(games) == 1 else None

    def _games_called(self, words: str, forming: bool) -> list[Game]:
        """Find the game of this name or title, however it is spaced, or else the games of the variant of this name."""
        transaction = self._transaction
        name = _ROUND_A_NAME.sub("", words).strip("\"'“”")
        for spelling in (words, name, name.replace(" ", "-"), name.replace(" ", "_"), name.replace(" ", "")):
            game = transaction.game_named(spelling)
            if game:
                return [game]
        titled = self._game_titled(name) or self._game_titled(words)
        if titled:
            return [titled]
        variant_id = self._variant_called(words)
        if variant_id is None:
            return []
        states = [GameState.FORMING] if forming else [GameState.FORMING, GameState.RUNNING, GameState.PAUSED]
        games = transaction.session.scalars(select(Game).where(Game.state.in_(states), ~Game.practice))
        return [game for game in games if game.variant.id == variant_id]

    def _game_titled(self, words: str) -> Game | None:
        """Find the one unfinished game that has this title."""
        self._names_looked_up += 1
        if self._names_looked_up > _MOST_NAMES_LOOKED_UP:
            return None
        titles = select(Game.name, Game.title).where(Game.title.is_not(None), Game.state != GameState.CLOSED)
        rows = self._transaction.session.execute(titles)
        names = [name for name, title in rows if fold(title or "") == fold(words)]
        if len(names) != 1:
            return None
        return self._transaction.game_named(names[0])

    def _variant_called(self, words: str) -> str | None:
        """Find the ID of the variant that has this ID or this name."""
        self._names_looked_up += 1
        if self._names_looked_up > _MOST_NAMES_LOOKED_UP:
            return None
        library = self._transaction.services.library
        spellings = {fold(words), fold(_ROUND_A_NAME.sub("", words))}
        variant_ids = list(library.folders)
        for variant_id in variant_ids:
            if fold(variant_id) in spellings:
                return variant_id
        for variant_id in variant_ids:
            try:
                if fold(library.by_id(variant_id).name) in spellings:
                    return variant_id
            except VariantError:
                continue  # One faulty variant of the host's must not stop letters from being read.
        return None

    def _own_games(self) -> list[Game]:
        return self._transaction.games_of(self._person) if self._person else []


def _is_heading(sentence: str, request: str) -> bool:
    """Say whether the words only introduce what is below them, as "The orders:" and "Orders for demo" do."""
    return (
        sentence.rstrip().endswith(":") or re.match(r"(?:the |current |latest )*orders\b.", request, re.I) is not None
    )


def _takes_any_word(command: Command) -> bool:
    """Say whether the command was read only because any word would do, as in "help me" and "join forces"."""
    words = [argument for argument in command.arguments if argument]
    if command.name == "help":
        return any(word.upper() not in verbs() for word in words)
    return bool(words) and COMMANDS[command.name].argument in _NAMES


def _are_powers(text: str, variant: Variant) -> bool:
    """Say whether the text is a list of powers. Initials count only in capitals, since "eat" is also a word."""
    if any(word.islower() and len(word) < 3 and word != "or" for word in text.split()):
        return False
    try:
        powers = read_powers(text, variant)
    except ValueError:
        return False
    return text.isupper() or len(powers) <= len(re.findall(r"\w+", text))
