"""Carrying out one item of a letter: a command, or a run of orders and chat."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.club.commands import consent, effort, file_orders, mistyped_commands, permissions
from mailgm.club.commands.refusal import NeedsConsentError, RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.script import CommandItem, Item, LinesItem
from mailgm.club.commands.spec import Who
from mailgm.language.commands import first_word
from mailgm.parts import is_by_hand
from mailgm.reports.words import counted


def obey(request: Request, reply: Reply, item: Item) -> None:
    """Carry out the item, or say in the reply why not. Raises `NeedsYesError` if it must wait for a YES."""
    if isinstance(item, LinesItem):
        try:
            _obey_lines(request, reply, item.lines)
        except RefusalError as refusal:
            reply.refuse("Your orders", str(refusal))
        return
    if request.offers_only and item.spec.changes_orders:
        reply.offer_command(item.command.line.upper(), item)
        return
    try:
        with effort.counted(request, reply, item.spec):
            _obey_command(replace(request, line=item.command.line), reply, item)
    except NeedsConsentError as need:
        consent.ask_guest(request, need.command_line, need.what)
        reply.say(f"You have played in this game, so {item.spec.keywords} needs its guest GM's consent. I have asked.")
    except RefusalError as refusal:
        if item.spec.sets_position and request.selection.game:
            request.progress.positions_refused.add(request.selection.game.id)
        why = str(refusal)
        if not item.closed:
            why += " It has no END, so nothing below it was done either."
        reply.refuse(refusal.quote or item.command.line, why)


def unclosed_warning(item: CommandItem) -> str:
    """Explain what would come of obeying a command whose block has no END."""
    lines = (item.block or "").strip().splitlines()
    return (
        f"Its {item.spec.keywords} has no END line, so {counted(len(lines), 'line')} after it would be "
        "taken as its text, even any meant as orders. To mend that, send it again with END under the text."
    )


def _obey_command(request: Request, reply: Reply, item: CommandItem) -> None:
    spec = item.spec
    if item.offered:
        _offer_command(request, reply, item)
        return
    if not spec.admits_itself:
        permissions.admit(request, spec)
    arguments = list(item.command.arguments)
    if item.block is not None:
        arguments.append(_require_block(request, item, item.block))
    said_before = len(reply.paragraphs)
    spec.act(request, reply, *arguments)
    if spec.named_in_confirm and spec.keywords:
        request.transaction.log_done(request.selection.game, spec.keywords)

    concerns_player = spec.who is Who.PLAYER or spec.copied_to_player
    if request.selection.became and concerns_player and request.require_game().in_play:
        orders = file_orders.show_orders(request, reply, permissions.require_seat(request))
        orders.said_to_gm.extend(reply.paragraphs[said_before:])


def _offer_command(request: Request, reply: Reply, item: CommandItem) -> None:
    """Ask whether the sender meant this command, and show the whole of any text that it would send."""
    if item.spec.when is not None:
        permissions.require_state(request.require_game(), item.spec.when)
    text = item.command.line
    if item.block is not None:
        text += f"\n{_require_block(request, item, item.block)}\nEND"
    reply.offer_command(text, replace(item, offered=False))


def _require_block(request: Request, item: CommandItem, block: str) -> str:
    limit = request.transaction.config.limits.press_length
    if len(block) > limit:
        raise RefusalError(f"The text is {len(block):,} characters long, and the limit is {limit:,}.")
    if not item.closed:
        if not block.strip():
            raise RefusalError("There is no text under it. Put your words on the lines below it, and then a line END.")
        request.require_yes(unclosed_warning(item))
    return block.strip("\n")


def _obey_lines(request: Request, reply: Reply, lines: Sequence[str]) -> None:
    """File the lines as orders, except for any that were surely meant as commands, which draw advice."""
    free_text = _writes_free_text(request)
    order_lines = []
    for line in lines:
        advice = None if free_text else mistyped_commands.advice(line)
        if advice:
            reply.refuse(f"{first_word(line)} ...", advice)
        else:
            order_lines.append(line)
    file_orders.file_orders(request, reply, order_lines)


def _writes_free_text(request: Request) -> bool:
    """Say whether the lines are a seat's orders in a game judged by hand, where any words will do."""
    game = request.selection.game
    if game is None or request.selection.failure:
        return False
    return game.in_play and is_by_hand(game.variant) and request.seat_in(game) is not None
