"""Sending the judge letters from itself, to see whether they come back and what the provider changes in them."""

from collections.abc import AsyncIterator

from mailgm.club.context import Services
from mailgm.club.outbox import keys
from mailgm.config import Config
from mailgm.host.check_result import CheckResult, CheckVerdict
from mailgm.host.round_trip import ArrivalWatcher, TrialLetter
from mailgm.post.imap import MailboxUnreachable
from mailgm.post.reading.automatic import list_marks
from mailgm.post.sending import Carrier


async def check_loop(
    services: Services, carrier: Carrier, watcher: ArrivalWatcher, plain_trial: TrialLetter, wait_seconds: float
) -> AsyncIterator[CheckResult]:
    """Wait for the letter that was sent to the judge's plain address, and for a second one sent to a plus-address.

    The second has the list headers of an issue. The first has none, and so shows whether any are added on the way.
    """
    config = services.config
    plus_address = keys.labelled(config.judge.address, None, keys.new_token())
    list_headers = {
        "List-Id": f"<doctor.{config.judge.domain}>",
        "List-Unsubscribe": f"<mailto:{config.judge.address}?subject=unsubscribe>",
    }
    plus_trial = TrialLetter.addressed_to(plus_address, list_headers)
    watcher.watch([plus_trial])
    await plus_trial.send(services, carrier)
    try:
        await watcher.wait_for(plain_trial, wait_seconds)
        if plain_trial.returned is None:
            yield _lost_letter(config, plain_trial, wait_seconds)
            return
        yield CheckResult(CheckVerdict.OK, "The loop", "The letter came back.")
        keeps_message_id = plain_trial.returned.message_id == plain_trial.mail.message_id
        if not keeps_message_id:
            text = "The server rewrites Message-IDs. Replies will be known by their address, subject and text."
            yield CheckResult(CheckVerdict.NOTE, "Message-IDs", text)
        for result in _check_no_list_marks(plain_trial):
            yield result

        await watcher.wait_for(plus_trial, wait_seconds)
        yield _check_reply_keys(config, plus_trial, keeps_message_id)

        list_trial = plus_trial
        if plus_trial.returned is None:
            list_trial = TrialLetter.addressed_to(config.judge.address, list_headers)
            watcher.watch([list_trial])
            await list_trial.send(services, carrier)
            await watcher.wait_for(list_trial, wait_seconds)
        for result in _check_list_headers_kept(list_trial):
            yield result
    except MailboxUnreachable as error:
        yield CheckResult(CheckVerdict.FAILED, "The loop", str(error), "Try again.")


def _lost_letter(config: Config, trial: TrialLetter, wait_seconds: float) -> CheckResult:
    where = "this mailbox, and that no filter files it away" if config.imap else "the listener's port"
    remedy = f"See that mail for {config.judge.address} reaches {where}. If it is only slow, use --wait."
    text = trial.failure or f"The letter didn't come back within {wait_seconds:g} seconds."
    return CheckResult(CheckVerdict.FAILED, "The loop", text, remedy)


def _check_no_list_marks(trial: TrialLetter) -> list[CheckResult]:
    """See that a plain letter isn't made to look like mail from a list, which the judge never answers."""
    added = list_marks(trial.returned_fields) if trial.returned_fields else []
    if not added:
        return []
    text = f"The letter came back with {', '.join(added)} added. The judge ignores such letters, as mail from a list."
    if added == ["List-Unsubscribe"]:
        # Relays add this one to what they send, which does no harm to the letters that come in.
        remedy = "If your relay adds it, turn that off there. If your mailbox does, no letter will be answered."
        return [CheckResult(CheckVerdict.NOTE, "List headers", text, remedy)]
    remedy = "The judge's address must be a mailbox or a plain alias, and not a group or a mailing list."
    return [CheckResult(CheckVerdict.FAILED, "List headers", text, remedy)]


def _check_list_headers_kept(trial: TrialLetter) -> list[CheckResult]:
    """See that an issue would keep the headers by which a mail program offers to unsubscribe."""
    if trial.returned_fields is None:
        text = f"A letter with an issue's list headers didn't come back. {trial.failure or ''}".strip()
        return [CheckResult(CheckVerdict.NOTE, "List headers", text, "Issues may be refused, or taken for spam.")]
    changes = []
    for name, sent in trial.mail.headers.items():
        returned = ["".join(value.split()) for value in trial.returned_fields.all(name)]
        if not returned:
            changes.append(f"strips {name}")
        elif returned != [sent]:
            changes.append(f"rewrites {name}")
    if not changes:
        return []
    text = f"The server {' and '.join(changes)}, so an issue's Unsubscribe button may not reach the judge."
    remedy = "Turn off the provider's own list handling, if you can. A reply of UNSUBSCRIBE still works."
    return [CheckResult(CheckVerdict.NOTE, "List headers", text, remedy)]


def _check_reply_keys(config: Config, plus_trial: TrialLetter, keeps_message_id: bool) -> CheckResult:
    """See that a reply can bring back the key that proves its sender, in a plus-address or else in a Message-ID."""
    subject = "Plus-addressing"
    plus_works = any(recipient.lower() == plus_trial.mail.to for recipient in plus_trial.returned_to)
    if plus_works:
        text = "It works."
    elif plus_trial.failure:
        text = f"A letter to a plus-address failed. {plus_trial.failure}"
    elif plus_trial.returned:
        text = "A letter to a plus-address failed. It came back with its label removed."
    else:
        text = "A letter to a plus-address failed. It didn't come back."

    if config.judge.key_in == "address" and plus_works:
        return CheckResult(CheckVerdict.OK, subject, text)
    if config.judge.key_in == "message-id" and keeps_message_id:
        return CheckResult(CheckVerdict.OK, subject, f'{text} The judge does without it, since key_in = "message-id".')
    if keeps_message_id:
        return CheckResult(CheckVerdict.FAILED, subject, text, 'Under [judge], set key_in = "message-id".')
    text += " The server rewrites Message-IDs, so they can't hold keys."
    if plus_works:
        return CheckResult(CheckVerdict.FAILED, subject, text, 'Under [judge], set key_in = "address".')
    return CheckResult(CheckVerdict.FAILED, subject, text, "Turn plus-addressing on, or change provider.")
