"""Letters that go to other people as well as to the judge.

Orders in a letter to an ally may be a proposal or a lie. And whoever sees a key can write in its owner's name.
"""

from mailgm.club.commands.authenticate import Envelope
from mailgm.club.context import Transaction
from mailgm.club.outbox import keys
from mailgm.post.reading import read_all_text
from mailgm.store.people import Person

KEY_REPLACED = (
    "Your letter went to other people too, and showed them your private key, with which they could have written in "
    "your name. I have replaced the key, and the old one no longer proves anything. From now on, reply to this mail or "
    "a later one."
)


def is_to_someone_else(transaction: Transaction, envelope: Envelope) -> bool:
    """Say whether the letter is written to another person, and the judge only has a copy."""
    heading = envelope.heading
    if any(keys.names_judge(transaction, address) for address in heading.to):
        return False
    addressees = [address for address in heading.to if address != envelope.sender]
    if any(keys.names_judge(transaction, address) for address in heading.cc):
        return bool(addressees)
    # The judge isn't named at all. That is a blind copy, unless the address is only an alias that forwards to us.
    return any(transaction.known(address) for address in addressees)


def replace_shown_keys(transaction: Transaction, envelope: Envelope, person: Person | None) -> bool:
    """Delete each of the sender's keys that the letter shows to another reader, and say whether there was any."""
    heading = envelope.heading
    visible = (*heading.to, *heading.cc)
    others = [each for each in visible if each != envelope.sender and not keys.names_judge(transaction, each)]
    # A lone address that isn't ours and isn't anyone's is an alias of the judge's.
    is_alias = len(visible) == 1 and not is_to_someone_else(transaction, envelope)
    if person is None or not others or is_alias:
        return False
    text = read_all_text(envelope.letter.raw, transaction.config.limits)
    shown = " ".join([*visible, heading.subject, text]).lower()
    tokens = {key.token for key in keys.held_by(transaction, person) if key.token in shown}
    # A confirm's token stands for a key, and so does a Message-ID where the host can't put keys in addresses.
    confirm = envelope.answered.confirm
    if confirm and confirm.key and confirm.token and confirm.token in shown:
        tokens.add(confirm.key)
    answered = envelope.answered.mail
    if transaction.config.judge.key_in == "message-id" and envelope.answered.is_named and answered and answered.key:
        tokens.add(answered.key)

    found = [transaction.key(token) for token in tokens]
    for key in filter(None, found):
        transaction.session.delete(key)
    transaction.session.flush()
    return any(found)
