"""The pictures that a letter attaches for an editorial or an article."""

from collections.abc import Sequence

from sqlalchemy import select

from mailgm import budget
from mailgm.club import outbox
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.request import Request
from mailgm.club.zine import editing
from mailgm.post.compose import Attachment
from mailgm.post.reading import Unreadable
from mailgm.post.reading.pictures import AttachedPicture, attached_pictures
from mailgm.reports.issue.blocks import pictures_named
from mailgm.reports.words import listed
from mailgm.store.mail import Enclosure, Letter
from mailgm.store.zine import Contribution

_BYTES_PER_STEP = 1000
_MOST_IN_AN_ISSUE = 12
"""With more, an issue and its maps could pass the 10 MB at which many servers refuse a mail."""


def for_piece(request: Request, text: str, replaced: Sequence[Contribution]) -> tuple[Enclosure, ...]:
    """Store the pictures that go with this text, which takes the place of the pieces in `replaced`.

    A picture goes with the piece that names it. Those that no piece names go with the letter's first. One that is
    named and not attached is kept from the replaced piece, so that a correction needn't attach it again.
    """
    transaction = request.transaction
    named = pictures_named(text)
    is_first_piece = not request.progress.has_filed_copy
    chosen = []
    for picture in _attached(request):
        if picture.name in named or (is_first_piece and not picture.is_spoken_for):
            chosen.append(picture)
    kept: list[Enclosure] = []
    still_wanted = set(named) - {picture.name for picture in chosen}
    for piece in replaced:
        kept += [earlier for earlier in piece.pictures or () if earlier.filename in still_wanted]

    others = sum(len(piece.pictures or ()) for piece in editing.unprinted(transaction) if piece not in replaced)
    total = others + len(chosen) + len(kept)
    if total > _MOST_IN_AN_ISSUE:
        raise RefusalError(f"An issue can have {_MOST_IN_AN_ISSUE} pictures, and this would make {total}.")
    try:
        redrawn = [Attachment(picture.name, *picture.redrawn()) for picture in chosen]
    except Unreadable as error:
        raise RefusalError(str(error)) from None
    request.progress.has_filed_copy = True
    return (*kept, *(outbox.enclose(transaction, attachment) for attachment in redrawn))


def in_words(text: str, pictures: Sequence[Enclosure]) -> str:
    """Tell the editor which pictures a piece has, and which of those that it names it lacks."""
    names = [picture.filename for picture in pictures]
    missing = [name for name in pictures_named(text) if name not in names]
    sentences = []
    if names:
        sentences.append(f"It is illustrated with {listed(names)}.")
    if missing:
        sentences.append(f"No picture is attached for {listed(missing)}, and none is fetched from the web.")
    return " ".join(sentences)


def _attached(request: Request) -> list[AttachedPicture]:
    """List the letter's pictures. It is taken apart only once, however many pieces it holds."""

    def take_apart() -> tuple[list[AttachedPicture], int]:
        raw = request.transaction.session.scalars(select(Letter.raw).where(Letter.id == request.letter_id)).one()
        return attached_pictures(raw, request.transaction.config.limits), len(raw) // _BYTES_PER_STEP

    return budget.once(("pictures", request.letter_id), take_apart)
