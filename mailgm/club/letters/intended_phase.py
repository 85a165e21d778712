"""What a letter's headers say about the phase that it was written for."""

import re

from mailgm.club.commands.answered import REPLY_MARK
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.request import IntendedPhase
from mailgm.club.letters.subject import new_text

_REPLY_MARKS = re.compile(f"{REPLY_MARK}+")


def from_headers(envelope: Envelope) -> IntendedPhase:
    """Find which of the judge's mails the letter replies to, and its subject if the sender wrote that themselves.

    A subject that was only copied from the mail being answered may name an old phase, and says nothing of this letter.
    """
    subject = envelope.heading.subject
    marks = _REPLY_MARKS.match(subject)
    answered = envelope.answered.mail
    if answered:
        inherited = new_text(envelope) != subject
        answers = (answered.game_id, answered.turn or 0) if answered.game_id else None
        return IntendedPhase("" if inherited else subject, answers)
    # A reply to the judge has a second colon, after the game's name, as in "Re: vienna: results".
    looks_like_reply = marks and re.search(r"[:：].*\w: ", subject)
    if not looks_like_reply:
        return IntendedPhase(subject)
    return IntendedPhase()
