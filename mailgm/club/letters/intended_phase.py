"""What a letter's headers say about the phase that it was written for."""

from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.request import IntendedPhase
from mailgm.club.letters.subject import looks_like_reply, new_text


def from_headers(envelope: Envelope) -> IntendedPhase:
    """Find which of the judge's mails the letter replies to, and its subject if the sender wrote that themselves.

    A subject that was only copied from the mail being answered may name an old phase, and says nothing of this letter.
    """
    subject = envelope.heading.subject
    answered = envelope.answered.mail
    if answered:
        inherited = new_text(envelope) != subject
        answers = (answered.game_id, answered.turn or 0) if answered.game_id else None
        return IntendedPhase("" if inherited else subject, answers)
    if looks_like_reply(subject):
        return IntendedPhase()
    return IntendedPhase(subject)
