"""Keeping count of what a letter had that was not obeyed, and passing it to a GM."""

from collections import defaultdict
from dataclasses import dataclass

from mailgm.club.commands import instructions, permissions
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.script import CommandItem, Item, LinesItem
from mailgm.club.letters import relay, remarks
from mailgm.club.letters.remarks import Passed
from mailgm.language.everyday import says_something
from mailgm.language.orders.read import Reading
from mailgm.store.games import Game
from mailgm.store.remarks import RouteKind

_FEWEST_WORDS_IN_A_SENTENCE = 6

_WHOLE_LETTER = "your letter"
_UNUSED_WORDS = "the words that I didn't use"
_NO_GM = "A practice game has no GM, so no one has read {}. To reach a person, write a new mail to the judge."
_SAID = {
    Passed.AT_ONCE: "I have passed {} to the GM. Any answer will come to you by mail.",
    Passed.IN_DIGEST: "I will pass {} to the GM in the next daily digest.",
    Passed.TOO_MANY: "I have not passed {} to the GM, because so many of your letters have been passed on today.",
    Passed.NO_READER: "I have not passed {} to anyone, because there is no GM outside your games who may read that.",
}


@dataclass(frozen=True)
class _Counts:
    """How much the reply held before an item was obeyed."""

    refusals: int = 0
    unused: int = 0


class Leftovers:
    """Watches one letter being obeyed. Call `note` after each item, and `pass_on` at the end."""

    def __init__(self, request: Request, reply: Reply) -> None:
        self._request = request
        self._reply = reply
        self._before = _Counts()
        self._readings_seen: set[int] = set()
        self._has_obeyed = False
        self._refused_commands: list[str] = []
        """The lines of refused commands that began in capitals, and so were written for the judge."""
        self._all_lines: dict[Game | None, list[str]] = defaultdict(list)
        self._unused_lines: dict[Game | None, list[str]] = defaultdict(list)

    def note(self, item: Item) -> None:
        """Record what came of the item that has just been dealt with."""
        selection = self._request.selection
        # After a GAME that failed, the lines may be about any of the sender's games.
        game = None if selection.failure else selection.game
        was_refused = len(self._reply.refusals) > self._before.refusals
        readings = self._new_readings()
        if isinstance(item, CommandItem):
            self._note_command(item, game, was_refused)
        else:
            self._has_obeyed |= any(reading.sheet for reading in readings)
            self._all_lines[game] += item.lines
            self._unused_lines[game] += self._unused_among(item, game, readings)
        self._before = _Counts(len(self._reply.refusals), len(self._reply.unused))

    def note_subject(self, text: str, game: Game | None) -> None:
        """Show what the subject says as unused, and count it among the letter's lines, unless a question covers it."""
        words = text.split()
        is_asked_about = self._request.progress.asked_about_subject
        if is_asked_about and len(words) < _FEWEST_WORDS_IN_A_SENTENCE:
            return
        # A password that nothing announces is likeliest to come last, as in "vienna swordfish".
        suspects = [word.strip("()[],") for word in reversed(words)]
        line = f"Subject: {relay.without_password_among(suspects, text, self._request.person)}"
        if not is_asked_about:
            self._reply.unused.insert(0, line)
        self._all_lines[game].insert(0, line)
        self._unused_lines[game].insert(0, line)

    def pass_on(self, envelope: Envelope, is_whole_letter: bool = True) -> list[str]:
        """Pass on the letter if none of it was obeyed, or else its unused words. Returns what to tell the sender."""
        request = self._request
        transaction = request.transaction
        nothing_obeyed = is_whole_letter and not self._has_obeyed and not self._is_only_commands()
        lines_by_game = self._all_lines if nothing_obeyed else self._unused_lines
        what = _WHOLE_LETTER if nothing_obeyed else _UNUSED_WORDS
        if not any(lines_by_game.values()):
            return []
        routes = relay.routes_of(transaction, envelope.answered.mail)
        answers_gm = any(route.kind is RouteKind.TO_GM for route in routes)
        said = []
        for game, lines in lines_by_game.items():
            if not says_something(lines) or self._is_own_gm(game):
                continue
            is_only_yes = len(lines) == 1 and lines[0].strip(".!").upper() in ("YES", "NO")
            if is_only_yes and not answers_gm:
                continue
            if game and game.practice:
                said.append(_NO_GM.format(what))
                continue
            text = relay.without_own_password(relay.without_secrets(lines), request.person)
            passed = remarks.pass_on(transaction, request.person, game, text, at_once=nothing_obeyed or answers_gm)
            said.append(_SAID[passed].format(what))
        return list(dict.fromkeys(said))

    def _note_command(self, item: CommandItem, game: Game | None, was_refused: bool) -> None:
        if item.command.name == "yes":
            self._all_lines[game].append(item.command.line)
        if item.spec.only_prepares or (item.offered and not was_refused):
            return
        if not was_refused:
            self._has_obeyed = True
        elif not item.spec.private:
            lines = [item.command.line, *(item.block or "").splitlines()]
            self._all_lines[game] += lines
            if item.command.line.split()[0].isupper():
                self._refused_commands += lines
            # A player's "Extend the deadline" reads as a GM's command, and is a request to the GM.
            is_its_gm = game is not None and permissions.is_gm(self._request, game)
            if permissions.is_for_gms(item.spec) and not is_its_gm:
                self._unused_lines[game] += lines

    def _is_only_commands(self) -> bool:
        """Say whether all that the letter says is commands in capitals. Their refusals are answer enough."""
        others: list[str] = []
        for lines in self._all_lines.values():
            others += [line for line in lines if line not in self._refused_commands]
        return bool(self._refused_commands) and not says_something(others)

    def _new_readings(self) -> list[Reading]:
        readings: list[Reading] = []
        for orders in self._reply.orders:
            readings += [reading for reading in orders.readings if id(reading) not in self._readings_seen]
        self._readings_seen.update(map(id, readings))
        return readings

    def _unused_among(self, item: LinesItem, game: Game | None, readings: list[Reading]) -> list[str]:
        request = self._request
        if game is None or not game.in_play or request.seat_in(game) is None:
            variants = instructions.likely_variants(request.transaction, request.person, game)
            limits = request.transaction.config.limits
            return [line for line in item.lines if not instructions.is_order(line, variants, limits)]
        unused = self._reply.unused[self._before.unused :]
        # "I am moving to London, so my orders may be late" raises a doubt, and is still meant for a person.
        for reading in readings:
            unused += [text for text in reading.unread if len(text.split()) >= _FEWEST_WORDS_IN_A_SENTENCE]
        return unused

    def _is_own_gm(self, game: Game | None) -> bool:
        """Say whether the sender is the GM whom the words would be for."""
        if game is None:
            return permissions.is_editor(self._request)
        return permissions.may_see_secrets(self._request, game)
