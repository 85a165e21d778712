"""Whose fault it is that a mail hasn't left."""

from mailgm.store.mail import MailState, Outgoing

HELD_UP_BY_US = (Outgoing.state == MailState.QUEUED) & ~Outgoing.recipient_at_fault
"""The condition for the rows of which `is_held_up_by_us` is true."""


def is_held_up_by_us(mail: Outgoing) -> bool:
    """Say whether the mail is still to leave, for any reason but one that has been shown to be its recipient's."""
    return mail.state is MailState.QUEUED and not mail.recipient_at_fault
