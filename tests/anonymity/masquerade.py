"""A game of Anonymity whose players' names and addresses give nothing away, and a mail as its reader can show it."""

import hashlib
import re

from tests.correspondence import Table

SEATS = {
    "AUSTRIA": "Eve",
    "ENGLAND": "Cal",
    "FRANCE": "Ann",
    "GERMANY": "Fay",
    "ITALY": "Gus",
    "RUSSIA": "Dot",
    "TURKEY": "Ben",
}
COUNTRIES = [power.title() for power in SEATS]


def person(judge, name):
    return judge.person(f"{name.lower()}@example.net", name)


def start(judge, seats=SEATS):
    people = {name: person(judge, name) for name in sorted(seats.values())}
    judge.set_up(("masquerade", tuple(seats.items())), lambda: _start(judge, seats, people))
    return Table(judge, "demo", {power: people[name] for power, name in seats.items()})


def _start(judge, seats, people):
    judge.gm.send("CREATE demo anonymity")
    judge.reseed("demo", "masks")
    with judge.services.transaction(judge.now) as transaction:
        for name, each in people.items():
            transaction.person(each.address).name = name
    judge.gm.send("".join(f"SEAT {power} {people[name].address}\n" for power, name in seats.items()) + "START")


def shown(mail, *, but=()):
    """Every header, text and attachment. IDs and keys are random, so only their presence counts."""
    ids = ("Message-ID", "In-Reply-To", "References")
    headers = [(name, "" if name in ids else _keyless(str(value))) for name, value in mail.message.items()]
    files = {name: hashlib.sha256(content).hexdigest() for name, content in mail.attachments.items()}
    parts = [part.get_content_type() for part in mail.message.walk()]
    compared = [header for header in headers if header[0] not in ("Content-Type", *but)]
    return compared, mail.whole_text, _keyless(mail.html or ""), parts, files


def _keyless(text):
    return re.sub(r"\b[a-z2-7]{24}@", "KEY@", text)


def names_a_country(mail):
    return any(country.lower() in f"{mail.subject} {mail.text} {mail.html}".lower() for country in COUNTRIES)
